/* What the native linker reads and writes. */
#include "base/text.h"
#include "format/class-body.h"
#include "format/class-strip.h"
#include "format/jimage-writer.h"
#include "format/jmod.h"
#include "format/properties.h"
#include "fuzz.h"
#include "java/module-finder.h"
#include "java/module-names.h"
#include "java/module-resolver.h"
#include "java/release.h"
#include "link/native/file-patterns.h"
#include "link/native/graph-class.h"
#include "link/native/hashes.h"
#include "link/native/locale-ranges.h"
#include "link/native/locale.h"
#include "link/native/release-file.h"

static struct cause cause;

/* What it gives is a class with nothing left to strip. */
static void fuzz_strip(struct span input)
{
	_cleanup_buffer_ struct buffer once = { 0 };
	_cleanup_buffer_ struct buffer twice = { 0 };

	if (class_strip(input, STRIP_PARAMETERS | (input.size % 2 ? STRIP_TEXTS : 0U), &once,
			&cause) < 0)
		return;
	if (once.size > input.size || class_strip(buffer_span(&once), 0, &twice, &cause) < 0 ||
	    twice.size > once.size)
		abort();
}

static void release_modules(struct finder *finder)
{
	module_contents_release(&finder->found);
	finder_release(finder);
}

static void link_element(const struct install *install, const char *element)
{
	_cleanup_(release_modules) struct finder finder = { &quiet, 99, .phase = PHASE_LINK };
	_cleanup_module_set_ struct module_set resolved = { 0 };
	_cleanup_module_set_ struct module_set ordered = { 0 };
	_cleanup_graph_interface_ struct graph_interface interface = { 0 };
	_cleanup_buffer_ struct buffer class = { 0 };
	const struct link_jdk jdk = { install, .release = 99 };

	if (finder_add_element(&finder, element) < 0 || finder.found.count == 0 ||
	    finder_add_element(&finder, "jdk/jmods") < 0 ||
	    module_set_add(&resolved, finder.found.items[0]) < 0 ||
	    resolve_closure(&quiet, &finder.found, BIND_ALL, &resolved) < 0 ||
	    resolve_order(&quiet, &resolved, &ordered) < 0)
		return;
	for (size_t i = 0; i < resolved.count; i++)
		if (resolved.items[i]->form == MODULE_AUTOMATIC ||
		    contents_list(&jdk, &(struct content_choice){ 0 }, resolved.items[i]) < 0)
			return;
	for (size_t i = 0; i < resolved.count; i++)
		resolve_check(&quiet, &resolved, resolved.items[i]);
	hashes_check(&jdk, &resolved);
	graph_class_write(&interface, &resolved, "Graph", &class);
}

/* ./jdk is a tiny JDK. ./app/module-info.class, ./input.jar and ./input.jmod lead to the input. */
static void fuzz_module(struct span input)
{
	static struct install install;

	if (!install.ctx &&
	    install_open(&quiet, &(struct install_request){ .place.home = "jdk", .rules = "rules" },
			 &install) < 0)
		abort();
	input_file(input);
	link_element(&install, span_starts_with(input, "PK")   ? "input.jar"
			       : span_starts_with(input, "JM") ? "input.jmod"
							       : "app");
}

static void check_found(struct span head, const char *name)
{
	_cleanup_free_ char *full = text_format("/m/%s", name);
	_cleanup_jimage_ struct jimage one = { 0 };

	if (jimage_open_one(&one, head, full, &cause) < 0 ||
	    !jimage_find(jimage_module(&one, "m"), name))
		abort();
}

/* Each line is the name of a resource, which the reader must find again. */
static void fuzz_image_names(struct span input)
{
	_cleanup_jimage_writer_ struct jimage_writer writer = { .big_endian = input.size % 2,
								.marks_previews =
									input.size % 4 > 1 };
	_cleanup_free_ struct jimage_item *items = calloc(input.size + 1, sizeof(*items));
	_cleanup_strings_ struct strings names = { 0 };
	int r;

	while (input.size > 0) {
		struct span name = span_split(&input, '\n');

		if (jmod_name_valid(name) && !span_ends_with(name, "/"))
			strings_take(&names, span_dup(name));
	}
	strings_sort(&names);
	for (size_t i = 0; i < names.count; i++)
		items[i] = (struct jimage_item){ span_of("m"), span_of(names.items[i]) };
	r = jimage_writer_start(&writer, items, names.count, &cause);
	if (r == -EEXIST && !strstr(cause.text, "both a file"))
		abort();
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		check_found(buffer_span(&writer.head), names.items[i]);
}

static void fuzz_link_options(struct span input)
{
	struct java_module base = { .info = { .name = span_of("java.base"), .version = input } };
	_cleanup_file_patterns_ struct file_patterns patterns = { 0 };
	_cleanup_module_set_ struct module_set modules = { 0 };
	_cleanup_strings_ struct strings pairs = { 0 };
	_cleanup_strings_ struct strings edits = { 0 };
	_cleanup_buffer_ struct buffer out = { 0 };
	_cleanup_free_ char *text = span_dup(input);

	if (properties_parse(input, &pairs, &cause) >= 0 && pairs.count % 2 != 0)
		abort();
	java_name_valid(input, '/');
	module_version_valid(input);
	automatic_module_name(text, &out);
	/* No file is read but the input itself. */
	if (!strchr(text, '@') && file_patterns_parse(&quiet, text, &patterns) >= 0)
		file_patterns_match(&patterns, "/java.base/lib/server/libjvm.so");
	strings_add(&edits, starts_with(text, "add:A") || starts_with(text, "del:k")
				    ? text
				    : input_file(input));
	module_set_add(&modules, &base);
	release_file_write(&quiet, &edits, &modules, &out);
}

/* The input is a class that has tables, or else a list of ranges. Those meet the tables' own tags.
 */
static void fuzz_locales(struct span input)
{
	_cleanup_locale_tables_ struct locale_tables tables = { .release = OLDEST_RELEASE +
									   input.size % 10 };
	_cleanup_locales_ struct locales fallbacks = { 0 };
	_cleanup_strings_ struct strings ranges = { 0 };
	_cleanup_free_ char *text = span_dup(input);
	bool is_class = class_tables_read(input, &tables.rows, &cause) >= 0;
	struct locale locale;

	locale_ranges_parse(&quiet, &tables, is_class ? "en-001,no,zh-Hant-DE,he" : text, &ranges);
	for (size_t i = 0; i < ranges.count; i++)
		if (!strchr(ranges.items[i], '*') && !is_class &&
		    !locale_range_matches(ranges.items[i], ranges.items[i]))
			abort();
	for (size_t i = 0; i <= MIN(tables.rows.count, 20); i++)
		if (locale_parse(i < tables.rows.count ? tables.rows.items[i].value : input,
				 &locale))
			locales_add_fallbacks(&fallbacks, &tables, &locale);
}

const struct target link_targets[] = {
	{ "strip", fuzz_strip },
	{ "module", fuzz_module },
	{ "image-names", fuzz_image_names },
	{ "link-options", fuzz_link_options },
	{ "locales", fuzz_locales },
	{ 0 },
};

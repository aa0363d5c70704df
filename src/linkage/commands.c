#include "linkage/commands.h"

#include <limits.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

/* One that cannot be read starts nothing. */
static int read_script(const struct root *root, const char *path, struct buffer *words)
{
	_cleanup_buffer_ struct buffer script = { 0 };
	_cleanup_free_ char *host = NULL;
	char target[PATH_MAX] = "";
	int r = root_locate(root, path, &host);

	if (r >= 0 && readlink(host, target, sizeof(target) - 1) > 0)
		return start_script_link(span_of(path), target, words);
	if (r >= 0)
		r = file_load(host, MAX_SCRIPT_SIZE, &script);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return start_script_read(span_of(path), buffer_span(&script), words);
}

static int visit_words(const char *script, struct span words, script_word_fn *visit, void *data)
{
	enum script_word kind;
	struct span text;
	int r = 0;

	while (r >= 0 && script_words_next(&words, &kind, &text)) {
		_cleanup_free_ char *copy = span_dup(text);

		r = copy ? visit(data, script, kind, copy) : -ENOMEM;
	}
	return r;
}

int commands_visit(const struct packages *packages, const struct package *package,
		   script_word_fn *visit, void *data)
{
	const struct strings *scripts = &package->scripts;
	int r = 0;

	for (size_t i = 0; r >= 0 && i + 1 < scripts->count; i += 2)
		r = visit_words(scripts->items[i], span_of(scripts->items[i + 1]), visit, data);
	for (size_t i = 0; r >= 0 && i < package->unread.count; i++) {
		_cleanup_buffer_ struct buffer words = { 0 };

		r = read_script(packages->root, package->unread.items[i], &words);
		if (r >= 0)
			r = visit_words(package->unread.items[i], buffer_span(&words), visit, data);
	}
	return r;
}

/* The names of jars, with no directory. */
struct jar_names {
	struct strings started, boot;
};

static void jar_names_release(struct jar_names *names)
{
	strings_release(&names->started);
	strings_release(&names->boot);
}

static int add_name(void *data, const char *script, enum script_word kind, const char *text)
{
	struct jar_names *names = data;

	(void)script;
	return kind == SCRIPT_STARTED_JAR ? strings_add(&names->started, path_name(text))
	       : kind == SCRIPT_BOOT_JAR  ? strings_add(&names->boot, path_name(text))
					  : 0;
}

static int list_names(const struct scope *scope, struct jar_names *names)
{
	const struct packages *packages = scope->libraries->packages;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < packages->all.count; i++) {
		const struct package *package =
			package_on_side(packages->all.items[i], loader_side(scope->loader));

		if (i == scope->package->index ||
		    strings_contain(&package->depends, scope->package->name))
			r = commands_visit(packages, package, add_name, names);
	}
	return r;
}

static int try_jar(const struct scope *scope, const char *listed, const struct jar_names *names,
		   bool *answer, struct code_sources *boot)
{
	const bool is_boot = strings_search(&names->boot, path_name(listed));
	_cleanup_free_ char *host = NULL;
	struct code_source *jar;
	struct cause cause;
	int r;

	if (!is_boot && !strings_search(&names->started, path_name(listed)))
		return 0;
	host = text_format("%s/%s", root_top(scope->libraries->packages->root), listed);
	r = host ? loader_open(scope->loader, host, &jar, &cause) : -ENOMEM;
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	if (is_boot)
		return code_sources_add(boot, jar);
	*answer |= digest_equal(jar->digest, subject_file(scope->subject)->digest);
	return 0;
}

static int try_jars(const struct scope *scope, const struct packages *from,
		    const struct jar_names *names, bool *answer, struct code_sources *boot)
{
	const struct table *owners = &from->owners;
	int r = 0;

	for (size_t i = 0; r >= 0 && names->started.count > 0 && i < owners->capacity; i++)
		if (owners->slots[i].value)
			r = try_jar(scope, (const char *)owners->slots[i].key.data, names, answer,
				    boot);
	return r;
}

/* A command may name any link to a jar. */
int commands_start_subject(const struct scope *scope, bool *answer, struct code_sources *boot)
{
	const struct replacements *replacements = scope->loader->replacements;
	_cleanup_(jar_names_release) struct jar_names names = { 0 };
	int r = list_names(scope, &names);

	strings_sort(&names.started);
	strings_sort(&names.boot);
	*answer = strings_search(&names.started, path_name(subject_file(scope->subject)->real));
	if (r >= 0)
		r = try_jars(scope, scope->libraries->packages, &names, answer, boot);
	return r < 0 || !replacements || !replacements->uploads
		       ? r
		       : try_jars(scope, replacements->uploads, &names, answer, boot);
}

/* Other people's formats. */
#include "base/text.h"
#include "cds/flags.h"
#include "classdb/write/jar-names.h"
#include "classdb/write/native-names.h"
#include "format/argfile.h"
#include "format/class-log.h"
#include "format/class-refs.h"
#include "format/classlist.h"
#include "format/compact-cp.h"
#include "format/elf-debug.h"
#include "format/jimage.h"
#include "format/jmod.h"
#include "format/keystore.h"
#include "format/mangle.h"
#include "format/manifest.h"
#include "format/module-info.h"
#include "format/pkcs7.h"
#include "format/runtime-link.h"
#include "fuzz.h"
#include "java/class-source.h"
#include "java/class-uses.h"
#include "java/file-url.h"
#include "java/nested.h"
#include "java/services.h"
#include "java/signatures.h"
#include "java/start-script.h"
#include "linkage/depends.h"
#include "linkage/linkcheck.h"
#include "linkage/modules.h"

static struct cause cause;

static int visit_nested(void *data, const char *path, const struct zip *zip, const char *folder,
			struct cause *why)
{
	_cleanup_(code_source_freep) struct code_source *source = NULL;

	(void)data;
	return code_source_of_zip(path, zip, folder, 17, &source, why);
}

static int skip_nested(void *data, const char *path, const struct cause *why)
{
	(void)data;
	touch(span_of(path));
	touch(span_of(why->text));
	return 0;
}

static void fuzz_zip(struct span input)
{
	_cleanup_(jar_entries_release) struct jar_entries entries = { 0 };
	_cleanup_library_ struct library library = { 0 };
	_cleanup_buffer_ struct buffer content = { 0 };
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_jmod_ struct jmod jmod = { 0 };
	_cleanup_zip_ struct zip zip = { 0 };
	const char *path = input_file(input);

	jmod_open(&jmod, path, &cause);
	if (file_open(path, &file) < 0 || zip_open(&zip, &file, &cause) < 0)
		return;
	jar_manifest(&zip, &content, &cause);
	jar_add_names(&library, &zip, &cause);
	library_sort(&library);
	nested_walk(&(struct nested_walk){ visit_nested, skip_nested, .data = NULL }, path, &zip);
	jar_entries_read(&entries, &zip, 17, &cause);
	for (size_t i = 0; i < entries.count; i++) {
		jmod_name_valid(entries.items[i].name);
		zip_read(&zip, &entries.items[i].stored, 1 << 20, &content, &cause);
	}
}

static void fuzz_elf(struct span input)
{
	_cleanup_library_ struct library library = { 0 };
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_elf_ struct elf_library elf = { 0 };
	_cleanup_buffer_ struct buffer stripped = { 0 };
	const struct pieces pieces = pieces_of(input);

	elf_remove_debug(&pieces, 1 << 20, &stripped, &cause);
	touch(buffer_span(&stripped));
	if (file_open(input_file(input), &file) >= 0 && elf_library_open(&elf, &file, &cause) >= 0)
		native_add_exports(&library, &elf, &cause);
}

static void fuzz_manifest(struct span input)
{
	_cleanup_buffer_ struct buffer value = { 0 };
	_cleanup_buffer_ struct buffer edited = { 0 };
	const char *wanted =
		"a-name-that-is-too-long-for-the-first-line-of-the-attribute.jar and-another.jar";
	_cleanup_(signatures_release) struct signatures signatures = { 0 };
	struct span section;
	bool repeats, is_changed = false;

	if (signatures_add(&signatures, input, input, input) >= 0)
		signatures_check_entry(&signatures, span_of("p/"), input, &is_changed);
	manifest_is_entry(input);
	touch(pkcs7_read(input).certificates);
	touch(pkcs7_read(input).digest);
	if (manifest_section(input, span_of("p/"), &section) >= 0)
		touch(section);
	manifest_repeats_attribute(input, &repeats);
	if (manifest_attribute(input, "Class-Path", &value) && value.size >= input.size)
		abort();

	manifest_with_attribute(input, "Class-Path", span_of(wanted), &edited);
	if (!manifest_attribute(buffer_span(&edited), "Class-Path", &value) ||
	    !span_is(buffer_span(&value), wanted))
		abort();
}

static int touch_name(void *data, struct span name)
{
	(void)data;
	touch(name);
	return 0;
}

static void fuzz_class(struct span input)
{
	_cleanup_module_info_ struct module_info info = { 0 };
	_cleanup_classfile_ struct classfile class = { 0 };
	_cleanup_class_body_ struct class_body body = { 0 };
	_cleanup_buffer_ struct buffer name = { 0 };
	struct class_uses uses = { 0 };

	if (module_info_parse(&info, input, &cause) >= 0)
		for (size_t i = 0; i < info.hashes.count; i++)
			touch(info.hashes.items[i].hash);
	if (classfile_open(&class, input, &cause) < 0)
		return;
	classfile_name(&class, &name, &cause);
	class_refs(&class, touch_name, NULL, &cause);
	class_refs_signatures(&class, touch_name, NULL, &cause);
	if (class_body_read(&body, &class, &cause) >= 0)
		class_uses_read(&uses, &class, &body, &cause);
	for (size_t i = 0; i < uses.count; i++) {
		touch(uses.items[i].member.owner);
		touch(uses.items[i].other);
	}
	free(uses.items);
}

static int read_class(void *data, const struct class_data *class, const struct class_body *body)
{
	(void)data;
	return services_loads_any_class(class, body) < 0 ? -ENOMEM : 0;
}

/* ./classes has the seeds' classes, and A.class there is a link to the input. ./jdk is a JDK. */
static void fuzz_linkage(struct span input)
{
	static struct jdk_modules modules;
	static struct strings jars;
	_cleanup_libraries_ struct libraries libraries = libraries_of(&quiet, NULL, &modules);
	_cleanup_dependencies_ struct dependencies dependencies = { 0 };
	_cleanup_module_needs_ struct module_needs needs = { 0 };
	_cleanup_findings_ struct findings findings = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };

	if (jars.count == 0 &&
	    (jdk_open(&quiet, "jdk", &jdk) < 0 || jdk_modules_open(&quiet, &jdk, &modules) < 0 ||
	     strings_take(&jars, realpath("classes", NULL)) < 0))
		abort();
	input_file(input);
	if (depends_find(&libraries, &jars, &dependencies) < 0 ||
	    modules_find(&(struct loader){ .libraries = &libraries }, &jars, true,
			 &(struct class_reader){ read_class, NULL }, &needs) < 0 ||
	    linkcheck(&libraries,
		      &(struct linkcheck_request){ &jars, &(struct class_search){ 0 },
						   &(struct module_options){ 0 },
						   &(struct replacements){ 0 } },
		      &findings) < 0)
		abort();
}

static void fuzz_symbol(struct span input)
{
	bool (*const demanglers[])(const char *, struct buffer *) = { demangle_jni, demangle_gcj,
								      demangle_aot };
	_cleanup_buffer_ struct buffer name = { 0 };
	_cleanup_free_ char *symbol = span_dup(input);

	for (size_t i = 0; i < ARRAY_SIZE(demanglers); i++)
		if (demanglers[i](symbol, &name) && !utf8_valid(buffer_span(&name)))
			abort();
	utf8_append_modified(&name, input);
	mangle_jni(&name, "Lp/C;", symbol, "(I)V");
}

static void fuzz_jimage(struct span input)
{
	_cleanup_buffer_ struct buffer scratch = { 0 };
	_cleanup_jimage_ struct jimage image = { 0 };
	_cleanup_jimage_ struct jimage one = { 0 };

	jimage_open_one(&one, input, "/java.base/module-info.class", &cause);
	if (jimage_open(&image, input, JIMAGE_ALL, &cause) < 0)
		return;
	for (size_t i = 0; i < image.resources.count; i++) {
		const struct jimage_resource *resource = &image.resources.items[i];
		struct span content;

		jimage_find(jimage_module(&image, resource->module), resource->name);
		if (jimage_read(&image, resource, &scratch, &content, &cause) >= 0)
			touch(content);
		compact_cp_expand(resource->stored, image.strings, &scratch);
	}
}

static void fuzz_runtime_link(struct span input)
{
	struct cursor cursor = cursor_be(input);
	struct link_change change;
	struct linked_file file;

	while (runtime_link_next_change(&cursor, &change)) {
		touch(change.name);
		touch(change.original);
	}
	for (cursor = cursor_be(input); runtime_link_next_file(&cursor, &file);) {
		touch(file.path);
		touch(file.target);
		touch(file.sha512);
	}
}

/* A word that is written to an argfile reads back as itself. */
static void check_round_trip(const char *word)
{
	_cleanup_strings_ struct strings again = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };

	argfile_append(&text, word);
	if (argfile_split(buffer_span(&text), &again) < 0 || again.count != 1 ||
	    !streq(again.items[0], word))
		abort();
}

static void fuzz_command(struct span input)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_(flags_release) struct flags flags = { 0 };
	_cleanup_strings_ struct strings variable = { 0 };
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_strings_ struct strings argv = { 0 };
	_cleanup_free_ char *class_path = NULL;

	argfile_split_variable(input, &variable);
	if (argfile_split(input, &words) < 0)
		return;
	for (size_t i = 0; i < words.count; i++) {
		if (words.items[i][0])
			check_round_trip(words.items[i]);
		/* No file is read but the input itself, and no directory but the scratch one. */
		if (strpbrk(words.items[i], "@*") && strchr(words.items[i], '/'))
			return;
	}

	input_file(input);
	if (java_command_parse(&words, &command, &cause) < 0)
		return;
	flags_read(&variable, &command, input.size % 2, &flags);
	java_command_class_path(&command, &class_path);
	command.edited = true;
	java_command_words(&command, &argv);
}

/* An option or a setting is kept as it is written, since it is only compared. */
static void fuzz_script(struct span input)
{
	_cleanup_buffer_ struct buffer words = { 0 };
	enum script_word kind;
	struct span text;

	start_script_read(span_of(input.size % 2 ? "/bin/a" : "/etc/a"), input, &words);
	for (struct span rest = buffer_span(&words); script_words_next(&rest, &kind, &text);)
		if ((kind != SCRIPT_OPTION && kind != SCRIPT_SETTING &&
		     (span_has(text, "/../") || span_starts_with(text, "../"))) ||
		    span_contains(text, '\0') || (kind == SCRIPT_COMPUTED) != (text.size == 0) ||
		    ((kind == SCRIPT_JAR || kind == SCRIPT_PATH_JAR || kind == SCRIPT_STARTED_JAR ||
		      kind == SCRIPT_BOOT_JAR) &&
		     !span_ends_with(text, ".jar")))
			abort();
}

static void fuzz_class_list(struct span input)
{
	_cleanup_library_ struct library library = { 0 };
	_cleanup_buffer_ struct buffer out = { 0 };
	struct logged_class class;

	for (struct lines log = lines_of(input); class_log_next(&log, &class);) {
		_cleanup_class_source_ struct class_source source = { 0 };

		touch(class.name);
		url_decode(class.source, &out);
		class_source_parse(class.source, &source);
	}
	classlist_filter(input, 0, &out);
	classlist_filter(input, ~0U, &out);
	classlist_has(input, "p.Main");
	native_add_list(&library, input_file(input), &cause);
}

static void fuzz_keystore(struct span input)
{
	keystore_has_key(input);
}

const struct target format_targets[] = {
	{ "zip", fuzz_zip },
	{ "elf", fuzz_elf },
	{ "manifest", fuzz_manifest },
	{ "keystore", fuzz_keystore },
	{ "class", fuzz_class },
	{ "linkage", fuzz_linkage },
	{ "symbol", fuzz_symbol },
	{ "jimage", fuzz_jimage },
	{ "runtime-link", fuzz_runtime_link },
	{ "command", fuzz_command },
	{ "script", fuzz_script },
	{ "class-list", fuzz_class_list },
	{ 0 },
};

#include "link/native/options.h"

#include <ctype.h>

#include "base/text.h"
#include "link/options.h"

enum treatment {
	SET_FLAG,
	SET_TEXT,
	ADD_TEXT,
	ADD_NAMES, /* with commas between them */
	SET_NAMES,
	SET_PATH,
	SET_LEVEL,
	SET_VM,
	SET_STRIP, /* both kinds */
};

#define FIELD(name) offsetof(struct native_options, name)

static const struct native_option {
	const char *name;
	enum treatment treatment;
	size_t field;
	const char *value; /* the only one that this row is for, or NULL */
} known[] = {
	{ "--add-modules", ADD_NAMES, FIELD(roots), NULL },
	{ "--add-options", SET_TEXT, FIELD(vm_options), NULL },
	{ "--bind-services", SET_FLAG, FIELD(bind_services), NULL },
	{ "--compress", SET_LEVEL, FIELD(zip_level), NULL },
	{ "--dedup-legal-notices", SET_FLAG, FIELD(same_notices), "error-if-not-same-content" },
	{ "--endian", SET_TEXT, FIELD(endian), NULL },
	{ "--exclude-files", SET_TEXT, FIELD(excluded_files), NULL },
	{ "--exclude-jmod-section", SET_FLAG, FIELD(no_header_files), "headers" },
	{ "--exclude-jmod-section", SET_FLAG, FIELD(no_man_pages), "man" },
	{ "--exclude-resources", SET_TEXT, FIELD(excluded_resources), NULL },
	{ "--generate-cds-archive", SET_FLAG, FIELD(cds_archive), NULL },
	{ "--ignore-modified-runtime", SET_FLAG, FIELD(ignore_changes), NULL },
	{ "--ignore-signing-information", SET_FLAG, FIELD(ignore_signatures), NULL },
	{ "--include-locales", SET_TEXT, FIELD(locales), NULL },
	{ "--launcher", ADD_TEXT, FIELD(launchers), NULL },
	{ "--limit-modules", SET_NAMES, FIELD(limits), NULL },
	{ "--module-path", SET_PATH, FIELD(module_path), NULL },
	{ "--no-header-files", SET_FLAG, FIELD(no_header_files), NULL },
	{ "--no-man-pages", SET_FLAG, FIELD(no_man_pages), NULL },
	{ "--output", SET_TEXT, FIELD(output), NULL },
	{ "--release-info", ADD_TEXT, FIELD(release_infos), NULL },
	{ "--strip-debug", SET_STRIP, 0, NULL },
	{ "--strip-java-debug-attributes", SET_FLAG, FIELD(strip_classes), NULL },
	{ "--strip-native-commands", SET_FLAG, FIELD(no_commands), NULL },
	{ "--strip-native-debug-symbols", SET_FLAG, FIELD(strip_native),
	  "exclude-debuginfo-files" },
	{ "--verbose", SET_FLAG, FIELD(verbose), NULL },
	{ "--vm", SET_VM, FIELD(vm), NULL },
	{ "-G", SET_STRIP, 0, NULL },
	{ "-c", SET_LEVEL, FIELD(zip_level), NULL },
	{ "-p", SET_PATH, FIELD(module_path), NULL },
	{ "-v", SET_FLAG, FIELD(verbose), NULL },
};

/* How the options start with which jlink's JVM could run other code, or see other data. */
static const char *const meddling[] = {
	"-Djava.home",
	"-Djava.lang.invoke.",
	"-Djava.locale.",
	"-Djava.system.class.loader",
	"-Djdk.jlink.",
	"-Djdk.module.",
	"-Djdk.util.jar.",
	"-Dline.separator",
	"-Duser.dir",
	"--add-modules",
	"--limit-modules",
	"--module-path",
	"--patch-module",
	"--upgrade-module-path",
	"-XX:Flags=",
	"-XX:VMOptionsFile=",
	"-Xbootclasspath",
	"-Xrun",
	"-agentlib",
	"-agentpath",
	"-javaagent",
	"-p",
	"@",
};

/* VALUE is empty for a bare -c. */
static int set_level(const struct context *ctx, const char *value, int *level)
{
	if (!*value || streq(value, "2"))
		*level = 6;
	else if (streq(value, "0"))
		*level = NO_COMPRESSION;
	else if (starts_with(value, "zip-") && isdigit((unsigned char)value[4]) && !value[5])
		*level = value[4] - '0';
	else
		return decline(ctx, "--compress %s: --native takes only 0, 2, and zip-0 to zip-9",
			       value);
	return 0;
}

static int add_names(struct strings *names, const char *list)
{
	for (struct span rest = span_of(list); rest.size > 0;) {
		struct span name = span_trim(span_split(&rest, ','));

		if (name.size > 0 && strings_take(names, span_dup(name)) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int take(const struct context *ctx, const struct native_option *option, const char *value,
		struct native_options *options)
{
	void *field = (char *)options + option->field;

	switch (option->treatment) {
	case SET_FLAG:
		*(bool *)field = true;
		return 0;
	case SET_TEXT:
		*(const char **)field = value;
		return 0;
	case ADD_TEXT:
		return strings_add(field, value);
	case SET_NAMES:
		strings_release(field);
		return add_names(field, value);
	case ADD_NAMES:
		return add_names(field, value);
	case SET_PATH:
		strings_release(field);
		return strings_add_split(field, value, ':');
	case SET_VM:
		/* To jlink, no later one takes back "all". */
		if (!options->vm || !streq(options->vm, "all"))
			options->vm = value;
		return 0;
	case SET_STRIP:
		options->strip_classes = options->strip_native = true;
		return 0;
	default:
		return set_level(ctx, value, field);
	}
}

static const struct native_option *find(const char *name, const char *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (streq(known[i].name, name) && (!known[i].value || streq(known[i].value, value)))
			return &known[i];
	return NULL;
}

static int check_vm_options(const struct context *ctx, const struct strings *words)
{
	for (size_t i = 0; i < words->count; i++)
		for (size_t j = 0; j < ARRAY_SIZE(meddling); j++)
			if (starts_with(words->items[i], "-J") &&
			    starts_with(words->items[i] + 2, meddling[j]))
				return decline(ctx, "%s: it may change what jlink does",
					       words->items[i]);
	return 0;
}

/* Moves *NEXT past the options for jlink's JVM, which may be anywhere. Returns the word there, or
 * NULL. */
static const char *peek(const struct strings *words, size_t *next)
{
	while (*next < words->count && starts_with(words->items[*next], "-J"))
		++*next;
	return *next < words->count ? words->items[*next] : NULL;
}

/* Takes the option at *NEXT, and moves past it. -c has a level on newer releases, and none on
 * older. */
static int take_next(const struct context *ctx, const struct strings *words, size_t *next,
		     struct native_options *options)
{
	const char *word = words->items[(*next)++];
	const struct link_option *stock = link_option_find(LAUNCHER_JLINK, word);
	const char *after = peek(words, next);
	const struct native_option *option;
	const char *value = "";

	if (word[0] != '-')
		return log_error(ctx, -EINVAL, "%s: not an option of jlink", word);
	if (stock && word[strlen(stock->name)] == '=') {
		if (!stock->has_value)
			return log_error(ctx, -EINVAL, "%s takes no value", stock->name);
		value = word + strlen(stock->name) + 1;
	} else if (stock && after && (stock->has_value || (streq(word, "-c") && after[0] != '-'))) {
		value = words->items[(*next)++];
	}
	if (stock && stock->has_value && !*value)
		return log_error(ctx, -EINVAL, "%s needs a value", stock->name);
	option = stock ? find(stock->name, value) : NULL;
	if (!option)
		return decline(ctx, "%s%s%s: --native does not take this option",
			       stock ? stock->name : word, *value ? "=" : "", value);
	return take(ctx, option, value, options);
}

int native_options_parse(const struct context *ctx, const struct strings *words,
			 struct native_options *options)
{
	int r = check_vm_options(ctx, words);

	options->zip_level = NO_COMPRESSION;
	for (size_t next = 0; r >= 0 && peek(words, &next);)
		r = take_next(ctx, words, &next, options);
	if (r < 0)
		return r;
	if (options->vm && streq(options->vm, "all"))
		options->vm = NULL;
	if (options->endian && !streq(options->endian, "little") && !streq(options->endian, "big"))
		return log_error(ctx, -EINVAL, "--endian %s: it is little or big", options->endian);
	if (!options->output || !*options->output)
		return log_error(ctx, -EINVAL, "name the new image with --output");
	if (options->roots.count == 0)
		return log_error(ctx, -EINVAL, "name the modules to link with --add-modules");
	return 0;
}

void native_options_release(struct native_options *options)
{
	strings_release(&options->roots);
	strings_release(&options->limits);
	strings_release(&options->module_path);
	strings_release(&options->launchers);
	strings_release(&options->release_infos);
}

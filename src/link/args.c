#include "link/args.h"

#include <errno.h>

#include "base/file.h"
#include "base/text.h"
#include "format/argfile.h"
#include "link/options.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static int expand(struct link_args *args, const char *word)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct span rest;
	int r;

	if (word[0] != '@' || word[1] == '@' || word[1] == '\0')
		return strings_add(&args->words, starts_with(word, "@@") ? word + 1 : word);
	r = file_load(word + 1, ARGFILE_MAX_SIZE, &text);
	rest = buffer_span(&text);
	/* The tools would take it for part of the first word. */
	if (span_starts_with(rest, BYTE_ORDER_MARK)) {
		rest = span_slice(rest, strlen(BYTE_ORDER_MARK), rest.size);
		args->edited = true;
	}
	if (r >= 0)
		r = argfile_split(rest, &args->words);
	if (r < 0)
		args->unread = word;
	return r == -ENOMEM ? r : 0;
}

bool may_tune_vm(struct span options)
{
	return span_has(options, "-XX:") || span_has(options, "-Xint") || span_has(options, "-J@");
}

static int take(struct link_args *args, enum link_meaning meaning, struct word_part part)
{
	const char *value = link_args_value(args, part);
	struct word_part *path;

	switch (meaning) {
	case MEANS_ROOTS:
		return strings_add_split(&args->roots, value, ',');
	case MEANS_MODULE_PATH:
		path = ARRAY_ADD(&args->module_paths);
		if (path)
			*path = part;
		return path ? 0 : -ENOMEM;
	case MEANS_RUNTIME_IMAGE:
		args->runtime_image = part;
		return 0;
	case MEANS_OUTPUT:
		args->output = value;
		return 0;
	default:
		args->beyond_roots |= meaning == MEANS_ANY_MODULE;
		args->keeps_jmods |= meaning == MEANS_KEEP_JMODS;
		args->verbose |= meaning == MEANS_VERBOSE;
		args->has_endian |= meaning == MEANS_ENDIAN;
		args->ignores_changes |= meaning == MEANS_IGNORE_CHANGES ||
					 (meaning == MEANS_JLINK_OPTIONS &&
					  strstr(value, "--ignore-modified-runtime"));
		args->shares_strings |= meaning == MEANS_COMPRESS && value[0] == '1';
		return 0;
	}
}

int link_args_parse(struct link_args *args, enum launcher_kind tool, const struct strings *given)
{
	bool no_link = given->count == 0;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < given->count; i++)
		r = expand(args, given->items[i]);

	for (size_t i = 0; r >= 0 && i < args->words.count; i++) {
		const char *word = args->words.items[i];
		const struct link_option *option = link_option_find(tool, word);
		struct word_part part = { i, 0 };

		args->tunes_vm |= starts_with(word, "-J") && may_tune_vm(span_of(word));
		if (!option)
			continue;
		if (strchr(word, '='))
			part.start = strlen(option->name) + 1;
		else if (option->has_value && i + 1 < args->words.count)
			part.word = ++i;
		else if (option->has_value)
			break;
		no_link |=
			option->meaning == MEANS_NO_LINK || option->meaning == MEANS_RUNTIME_IMAGE;
		r = take(args, option->meaning, part);
	}

	args->needs_modules =
		args->unread ||
		(tool == LAUNCHER_JPACKAGE ? !no_link
					   : args->roots.count > 0 || args->beyond_roots);
	args->beyond_roots |= args->unread || tool == LAUNCHER_JPACKAGE;
	return r;
}

void link_args_release(struct link_args *args)
{
	strings_release(&args->words);
	strings_release(&args->roots);
	free(args->module_paths.items);
}

const char *link_args_value(const struct link_args *args, struct word_part part)
{
	return args->words.items[part.word] + part.start;
}

int link_args_replace(struct link_args *args, struct word_part part, const char *value)
{
	char **word = &args->words.items[part.word];
	char *replaced = text_format("%.*s%s", (int)part.start, *word, value);

	if (!replaced)
		return -ENOMEM;
	free(*word);
	*word = replaced;
	args->edited = true;
	return 0;
}

const char *link_args_module_path(const struct link_args *args)
{
	size_t count = args->module_paths.count;

	return count > 0 ? link_args_value(args, args->module_paths.items[count - 1]) : "";
}

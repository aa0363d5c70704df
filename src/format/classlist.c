#include "format/classlist.h"

#include "base/text.h"
#include "format/classfile.h"

enum {
	/* A longer line stops HotSpot's dump. */
	LINE_MAX_SIZE = 4000
};

static uint8_t with_slashes(uint8_t byte)
{
	return byte == '.' ? '/' : byte;
}

static void append_name(struct buffer *out, struct span name)
{
	for (size_t i = 0; i < name.size; i++)
		buffer_append_byte(out, with_slashes(name.data[i]));
}

static bool is_class_name(struct span name)
{
	for (size_t i = 0; i < name.size; i++)
		if (name.data[i] < ' ')
			return false;
	return class_name_valid(name, '/') || class_name_valid(name, '.');
}

static bool has_word(struct span line, const char *word)
{
	while (line.size > 0)
		if (span_is(span_split(&line, ' '), word))
			return true;
	return false;
}

static bool filter_class(struct span line, unsigned features, struct buffer *out)
{
	struct span name = span_trim(span_split(&line, ' '));
	struct span details = span_trim(line);

	if (span_ends_with(name, ".class"))
		name.size -= strlen(".class");
	if (!is_class_name(name) || (details.size > 0 && !span_starts_with(details, "id:")))
		return false;
	if (!(features & CLASSLIST_LOADERS) && has_word(details, "source:"))
		return true;

	append_name(out, name);
	if ((features & CLASSLIST_LOADERS) && details.size > 0)
		buffer_printf(out, " %.*s", SPAN_ARGS(details));
	buffer_append_byte(out, '\n');
	return true;
}

size_t classlist_filter(struct span text, unsigned features, struct buffer *out)
{
	struct lines lines = lines_of(text);
	size_t first_bad = 0;
	struct span line;

	while (lines_next(&lines, &line)) {
		if (line.size > LINE_MAX_SIZE || span_starts_with(line, "["))
			continue;
		if (span_has(line, CLASSLIST_ORIGIN)) {
			if (features & CLASSLIST_ORIGINS)
				buffer_printf(out, "%.*s\n", SPAN_ARGS(line));
		} else if (!span_starts_with(line, "@")) {
			if (!filter_class(line, features, out) && first_bad == 0)
				first_bad = lines.number;
		} else if (features & (span_starts_with(line, "@lambda-") ? CLASSLIST_LAMBDAS
									  : CLASSLIST_CONSTANTS)) {
			buffer_printf(out, "%.*s\n", SPAN_ARGS(line));
		}
	}
	return first_bad;
}

int classlist_split(struct span list, struct strings *lines)
{
	struct span line;

	for (struct lines rest = lines_of(list); lines_next(&rest, &line);)
		if (strings_take(lines, span_dup(line)) < 0)
			return -ENOMEM;
	strings_sort(lines);
	return 0;
}

void classlist_join(const struct strings *lines, struct buffer *out)
{
	for (int directives = 0; directives <= 1; directives++)
		for (size_t i = 0; i < lines->count; i++)
			if ((lines->items[i][0] == '@') == directives)
				buffer_printf(out, "%s\n", lines->items[i]);
}

void classlist_without(struct span list, const struct strings *names, struct buffer *out)
{
	struct span line;

	for (struct lines lines = lines_of(list); lines_next(&lines, &line);) {
		_cleanup_free_ char *name = NULL;
		struct span rest = line;

		if (span_starts_with(line, "@"))
			span_split(&rest, ' ');
		name = span_dup(span_split(&rest, ' '));
		out->failed |= !name;
		if (name && !strings_search(names, name))
			buffer_printf(out, "%.*s\n", SPAN_ARGS(line));
	}
}

bool classlist_has(struct span list, const char *name)
{
	struct span wanted = span_of(name);
	struct span line;

	for (struct lines lines = lines_of(list); lines_next(&lines, &line);) {
		struct span found = span_split(&line, ' ');
		size_t same = 0;

		while (same < MIN(found.size, wanted.size) &&
		       with_slashes(found.data[same]) == with_slashes(wanted.data[same]))
			same++;
		if (same == found.size && same == wanted.size)
			return true;
	}
	return false;
}

#include "format/manifest.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "base/array.h"
#include "base/cursor.h"
#include "base/text.h"

static bool equal_in_any_case(struct span span, const char *text)
{
	return span.size == strlen(text) &&
	       strncasecmp((const char *)span.data, text, span.size) == 0;
}

bool manifest_is_entry(struct span name)
{
	return equal_in_any_case(name, MANIFEST_NAME);
}

/* A last line that has no line end does not count, so that a cut-off value is never used. */
static bool next_line(struct cursor *cursor, struct span *line)
{
	size_t start = cursor->position;
	struct cursor ahead;
	uint8_t byte;

	do
		byte = cursor_u8(cursor);
	while (!cursor->overrun && byte != '\n' && byte != '\r');
	if (cursor->overrun)
		return false;

	*line = span_slice(cursor->bytes, start, cursor->position - 1);
	ahead = *cursor;
	if (byte == '\r' && cursor_u8(&ahead) == '\n')
		*cursor = ahead;
	return true;
}

bool manifest_attribute(struct span manifest, const char *name, struct buffer *value)
{
	struct cursor cursor = cursor_le(manifest);
	bool inside = false;
	bool found = false;
	struct span line;

	while (next_line(&cursor, &line) && line.size > 0) {
		if (!span_starts_with(line, " ")) {
			inside = equal_in_any_case(span_split(&line, ':'), name) &&
				 span_starts_with(line, " ");
			/* Of a repeated attribute, the last counts. */
			if (inside)
				buffer_truncate(value, 0);
		}
		if (inside) {
			buffer_append(value, span_slice(line, 1, line.size));
			found = true;
		}
	}
	return found && !value->failed;
}

struct span manifest_take_section(struct span *rest)
{
	struct cursor cursor = cursor_le(*rest);
	struct span section = *rest;
	struct span line;

	while (next_line(&cursor, &line))
		if (line.size == 0) {
			section.size = cursor.position;
			break;
		}
	*rest = span_slice(*rest, section.size, rest->size);
	return section;
}

int manifest_section(struct span manifest, struct span name, struct span *section)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	for (manifest_take_section(&manifest); manifest.size > 0;) {
		*section = manifest_take_section(&manifest);
		if (manifest_attribute(*section, "Name", &value) &&
		    span_equal(buffer_span(&value), name))
			return 0;
	}
	*section = span_of("");
	return buffer_status(&value);
}

void manifest_with_attribute(struct span manifest, const char *name, struct span value,
			     struct buffer *out)
{
	enum {
		LINE_SIZE = 70
	};
	struct cursor cursor = cursor_le(manifest);
	bool inside = false;
	size_t end = 0;
	struct span line;

	for (; next_line(&cursor, &line) && line.size > 0; end = cursor.position) {
		if (!span_starts_with(line, " "))
			inside = equal_in_any_case(span_split(&line, ':'), name);
		if (!inside)
			buffer_append(out, span_slice(manifest, end, cursor.position));
	}
	for (size_t start = 0, size = LINE_SIZE - 1 - strlen(name); start < value.size;
	     start += size, size = LINE_SIZE)
		buffer_printf(out, "%s%s %.*s\r\n", start == 0 ? name : "", start == 0 ? ":" : "",
			      SPAN_ARGS(span_slice(value, start, MIN(start + size, value.size))));
	buffer_append(out, span_slice(manifest, end, manifest.size));
}

static int add_name(struct strings *names, const struct buffer *section, struct span name)
{
	char *key = text_format("%.*s:%s", SPAN_ARGS(name), buffer_text(section));

	for (char *next = key; next && *next && *next != ':'; next++)
		*next = (char)tolower((uint8_t)*next);
	return strings_take(names, key);
}

int manifest_repeats_attribute(struct span manifest, bool *repeats)
{
	/* The lines that name the section. The JDK merges sections of one name. */
	_cleanup_buffer_ struct buffer section = { 0 };
	_cleanup_strings_ struct strings names = { 0 };
	struct cursor cursor = cursor_le(manifest);
	bool in_heading = false;
	struct span line;
	size_t count;

	while (next_line(&cursor, &line)) {
		if (line.size == 0) {
			buffer_truncate(&section, 0);
			in_heading = true;
		} else if (in_heading && (section.size == 0 || span_starts_with(line, " "))) {
			buffer_append(&section, span_trim(line));
		} else if (!span_starts_with(line, " ")) {
			in_heading = false;
			if (add_name(&names, &section, span_split(&line, ':')) < 0)
				return -ENOMEM;
		}
	}
	count = names.count;
	strings_sort(&names);
	*repeats = names.count < count;
	return buffer_status(&section);
}

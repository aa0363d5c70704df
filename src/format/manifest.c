#include "format/manifest.h"

#include <strings.h>

#include "base/cursor.h"

static bool equal_in_any_case(struct span span, const char *text)
{
	return span.size == strlen(text) &&
	       strncasecmp((const char *)span.data, text, span.size) == 0;
}

bool manifest_is_entry(struct span name)
{
	return equal_in_any_case(name, "META-INF/MANIFEST.MF");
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

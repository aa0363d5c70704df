#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>

char *text_format(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return text;
}

char *text_replace(char *text, char from, char to)
{
	for (char *next = text; next && (next = strchr(next, from)); next++)
		*next = to;
	return text;
}

size_t utf8_length(struct span bytes)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length;
	uint32_t code;

	if (bytes.size == 0)
		return 0;
	if (bytes.data[0] < 0x80)
		return 1;

	length = bytes.data[0] >= 0xf0 ? 4 : bytes.data[0] >= 0xe0 ? 3 : 2;
	if (bytes.data[0] < 0xc0 || bytes.data[0] > 0xf4 || length > bytes.size)
		return 0;

	code = bytes.data[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes.data[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes.data[i] & 0x3fU);
	}
	if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return length;
}

/* Nearly every name is, which can be told by words. The last overlaps the one before it. */
static bool is_long_ascii(struct span bytes)
{
	uint64_t all = 0;
	uint64_t word;

	if (bytes.size < sizeof(word))
		return false;
	for (size_t i = 0; i < bytes.size; i += sizeof(word)) {
		memcpy(&word, bytes.data + MIN(i, bytes.size - sizeof(word)), sizeof(word));
		all |= word;
	}
	return !(all & 0x8080808080808080);
}

bool utf8_valid(struct span bytes)
{
	if (is_long_ascii(bytes))
		return true;
	while (bytes.size > 0) {
		size_t length = utf8_length(bytes);

		if (length == 0)
			return false;
		bytes = span_slice(bytes, length, bytes.size);
	}
	return true;
}

void utf8_append(struct buffer *buffer, uint32_t code)
{
	static const uint8_t lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	unsigned more;

	if (code >= 0xdc00 && code <= 0xdfff && buffer->size >= 3) {
		const uint8_t *last = buffer->data + buffer->size - 3;

		if (last[0] == 0xed && (last[1] & 0xf0) == 0xa0) {
			code = 0x10000 +
			       ((last[1] & 0x0fU) << 16 | (last[2] & 0x3fU) << 10 | (code & 0x3ff));
			buffer_truncate(buffer, buffer->size - 3);
		}
	}

	more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
	buffer_append_byte(buffer, (uint8_t)(lead[more] | code >> (6 * more)));
	while (more-- > 0)
		buffer_append_byte(buffer, (uint8_t)(0x80 | (code >> (6 * more) & 0x3f)));
}

void utf8_append_modified(struct buffer *buffer, struct span text)
{
	while (text.size > 0) {
		const uint8_t *lead = memchr(text.data, 0xed, text.size);
		size_t plain = lead ? (size_t)(lead - text.data) : text.size;

		if (!lead || text.size - plain < 3) {
			buffer_append(buffer, text);
			return;
		}
		buffer_append(buffer, span_slice(text, 0, plain));
		utf8_append(buffer, 0xd000U | (lead[1] & 0x3fU) << 6 | (lead[2] & 0x3fU));
		text = span_slice(text, plain + 3, text.size);
	}
}

void utf8_append_as_modified(struct buffer *buffer, struct span text)
{
	for (size_t length; (length = utf8_length(text)) > 0;
	     text = span_slice(text, length, text.size)) {
		uint32_t code = text.data[0] & 0x07U;

		if (length < 4) {
			buffer_append(buffer, span_slice(text, 0, length));
			continue;
		}
		for (size_t i = 1; i < length; i++)
			code = code << 6 | (text.data[i] & 0x3fU);
		code -= 0x10000;
		buffer_append_be(buffer, 0xeda080U | (code >> 16) << 8 | (code >> 10 & 0x3f), 3);
		buffer_append_be(buffer, 0xedb080U | (code >> 6 & 0x0f) << 8 | (code & 0x3f), 3);
	}
}

void shell_quote(struct buffer *script, const char *text)
{
	buffer_append_byte(script, '\'');
	for (; *text; text++) {
		if (*text == '\'')
			buffer_append(script, span_of("'\\'"));
		buffer_append_byte(script, (uint8_t)*text);
	}
	buffer_append_byte(script, '\'');
}

struct span span_uncomment(struct span line, char mark)
{
	for (size_t i = 0; i < line.size; i++)
		if (line.data[i] == (uint8_t)mark && (i == 0 || isblank(line.data[i - 1])))
			line.size = i;
	return span_trim(line);
}

struct lines lines_of(struct span text)
{
	if (span_starts_with(text, "\xef\xbb\xbf"))
		text = span_slice(text, 3, text.size);
	return (struct lines){ .rest = text };
}

bool lines_next(struct lines *lines, struct span *line)
{
	while (lines->rest.size > 0) {
		struct span rest = lines->rest;
		size_t end = 0;
		size_t next;

		while (end < rest.size && rest.data[end] != '\n' && rest.data[end] != '\r')
			end++;
		next = end + (span_starts_with(span_slice(rest, end, rest.size), "\r\n") ? 2 : 1);
		lines->rest = span_slice(rest, MIN(next, rest.size), rest.size);
		lines->number++;

		rest.size = end;
		*line = span_uncomment(rest, '#');
		if (line->size > 0)
			return true;
	}
	return false;
}

size_t text_common_length(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length;
}

bool text_any_of(const char *list, bool (*test)(struct span text, const char *item),
		 struct span text)
{
	char item[32];

	for (int size; sscanf(list, "%31s%n", item, &size) == 1; list += size)
		if (test(text, item))
			return true;
	return false;
}

bool text_matches(struct span text, const char *pattern)
{
	return fnmatch(pattern, (const char *)text.data, 0) == 0;
}

#include "base/escape.h"

#include "base/text.h"

size_t printable_length(struct span text)
{
	size_t length = utf8_length(text);
	bool control = text.data[0] < 0x20 || text.data[0] == 0x7f ||
		       (length == 2 && text.data[0] == 0xc2 && text.data[1] < 0xa0);

	return control ? 0 : length;
}

void print_text(FILE *stream, const char *text)
{
	struct span rest = span_of(text);
	const uint8_t *unwritten = rest.data;

	while (rest.size > 0) {
		size_t length = span_starts_with(rest, "\\x") ? 0 : printable_length(rest);

		if (span_starts_with(rest, TREE_ROOT)) {
			fwrite(unwritten, 1, (size_t)(rest.data - unwritten), stream);
			length = strlen(TREE_ROOT);
			unwritten = rest.data + length;
		} else if (length == 0) {
			fwrite(unwritten, 1, (size_t)(rest.data - unwritten), stream);
			fprintf(stream, "\\x%02x", rest.data[0]);
			unwritten = rest.data + 1;
		}
		rest = span_slice(rest, MAX(length, 1), rest.size);
	}
	fputs((const char *)unwritten, stream);
}

void print_json_text(FILE *stream, const char *text)
{
	fputc('"', stream);
	for (struct span rest = span_of(text); (rest = without_tree_root(rest)).size > 0;) {
		size_t length = utf8_length(rest);

		if (length == 0)
			fprintf(stream, "\\udc%02x", rest.data[0]);
		else if (printable_length(rest) == 0)
			fprintf(stream, "\\u%04x", rest.data[length - 1]);
		else if (rest.data[0] == '"' || rest.data[0] == '\\')
			fprintf(stream, "\\%c", rest.data[0]);
		else
			fwrite(rest.data, 1, length, stream);
		rest = span_slice(rest, MAX(length, 1), rest.size);
	}
	fputc('"', stream);
}

#include "format/argfile.h"

#include <errno.h>

#include "base/cursor.h"
#include "base/file.h"

#define BLANKS " \t\f\r\n"
#define LINE_ENDS "\r\n"

/* An escape's letter, and in the same place the character that it stands for. */
static const char escape_letters[] = "nrtf";
static const char escaped[] = "\n\r\t\f";

static bool is_in(uint8_t byte, const char *set)
{
	return byte != 0 && strchr(set, byte);
}

/* The next byte, or 0 at the end. */
static uint8_t peek(struct cursor cursor)
{
	return cursor_u8(&cursor);
}

static void skip(struct cursor *cursor, const char *set)
{
	while (is_in(peek(*cursor), set))
		cursor_u8(cursor);
}

static void read_escape(struct cursor *cursor, struct buffer *word)
{
	uint8_t byte = cursor_u8(cursor);

	if (is_in(byte, LINE_ENDS))
		skip(cursor, BLANKS);
	else if (is_in(byte, escape_letters))
		buffer_append_byte(word,
				   (uint8_t)escaped[strchr(escape_letters, byte) - escape_letters]);
	else
		buffer_append_byte(word, byte);
}

/* A line end closes a quote that is still open. */
static int read_word(struct cursor *cursor, struct buffer *word)
{
	uint8_t quote = 0;

	while (cursor_left(cursor) > 0) {
		uint8_t byte = cursor_u8(cursor);

		if (is_in(byte, quote ? LINE_ENDS : BLANKS))
			return 0;
		if (!quote && byte == '#')
			return -EINVAL;
		if (quote && byte == '\\')
			read_escape(cursor, word);
		else if (quote ? byte == quote : is_in(byte, "'\""))
			quote = quote ? 0 : byte;
		else
			buffer_append_byte(word, byte);
	}
	return quote || word->size == 0 ? -EINVAL : 0;
}

static int add_word(struct strings *words, const struct buffer *word)
{
	return word->failed ? -ENOMEM : strings_add(words, buffer_text(word));
}

int argfile_split(struct span text, struct strings *words)
{
	struct cursor cursor = cursor_le(text);

	if (span_contains(text, '\0'))
		return -EINVAL;

	for (skip(&cursor, BLANKS); cursor_left(&cursor) > 0; skip(&cursor, BLANKS)) {
		_cleanup_buffer_ struct buffer word = { 0 };
		int r;

		if (peek(cursor) == '#') {
			while (cursor_left(&cursor) > 0 && !is_in(peek(cursor), LINE_ENDS))
				cursor_u8(&cursor);
			continue;
		}
		r = read_word(&cursor, &word);
		if (r >= 0)
			r = add_word(words, &word);
		if (r < 0)
			return word.failed ? -ENOMEM : r;
	}
	return 0;
}

int argfile_split_variable(struct span text, struct strings *words)
{
	struct cursor cursor = cursor_le(text);

	for (skip(&cursor, BLANKS "\v"); cursor_left(&cursor) > 0; skip(&cursor, BLANKS "\v")) {
		_cleanup_buffer_ struct buffer word = { 0 };
		uint8_t quote = 0;
		int r;

		while (cursor_left(&cursor) > 0 && (quote || !is_in(peek(cursor), BLANKS "\v"))) {
			uint8_t byte = cursor_u8(&cursor);

			if (quote ? byte == quote : is_in(byte, "'\""))
				quote = quote ? 0 : byte;
			else
				buffer_append_byte(&word, byte);
		}
		r = quote ? -EINVAL : add_word(words, &word);
		if (r < 0)
			return r;
	}
	return 0;
}

void argfile_append(struct buffer *out, const char *word)
{
	buffer_append_byte(out, '"');
	for (; *word; word++) {
		const char *special = strchr(escaped, *word);

		if (special || *word == '"' || *word == '\\')
			buffer_append_byte(out, '\\');
		buffer_append_byte(out,
				   (uint8_t)(special ? escape_letters[special - escaped] : *word));
	}
	buffer_append(out, span_of("\"\n"));
}

int argfile_load(const char *path, struct buffer *text, struct cause *cause)
{
	struct stat status;
	int r;

	/* Even opening a pipe would take something from java. */
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return cause_set(cause, -EINVAL, "@%s: not a regular file", path);
	r = file_load(path, ARGFILE_MAX_SIZE, text);
	return r < 0 ? cause_set(cause, r == -ENOMEM ? r : -EINVAL, "@%s: %s", path, error_text(r))
		     : 0;
}

/* Strings, UTF-8, and text files as people save them. */
#pragma once

#include "base/buffer.h"

static inline bool streq(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
	return span_ends_with(span_of(text), suffix);
}

/* A string for the caller to free, or NULL. */
char *text_format(const char *format, ...) _printf_(1, 2);
/* Changes TEXT in place, and returns it. It may be NULL. */
char *text_replace(char *text, char from, char to);

/* The length of the well-formed character that BYTES starts with, or 0. */
size_t utf8_length(struct span bytes);
bool utf8_valid(struct span bytes);
/*
 * Appends a UTF-16 unit or a code point. A surrogate is written as Java's class files write it, and
 * is joined with its partner when that arrives, so utf8_valid() tells whether one was left alone.
 */
void utf8_append(struct buffer *buffer, uint32_t code);
/* Appends text in the JVM's own UTF-8, which has a character past U+FFFF as two surrogates. */
void utf8_append_modified(struct buffer *buffer, struct span text);
/* The other way: appends valid UTF-8 as the JVM's own. */
void utf8_append_as_modified(struct buffer *buffer, struct span text);

/* Appends TEXT as one word for a shell. */
void shell_quote(struct buffer *script, const char *text);

/* LINE up to a MARK that starts a word, with no space around it. */
struct span span_uncomment(struct span line, char mark);

/* Walks the lines of a list: no BOM, no space around a line, no blank lines, no # comments. */
struct lines {
	struct span rest;
	size_t number; /* of the line last returned, from 1 */
};

struct lines lines_of(struct span text);
bool lines_next(struct lines *lines, struct span *line);
/* The length of the start that both have. */
size_t text_common_length(const char *a, const char *b);
/* Whether TEST holds for TEXT and some word of LIST, which has spaces between short words. */
bool text_any_of(const char *list, bool (*test)(struct span text, const char *item),
		 struct span text);
/* A TEST for that, with a pattern of the shell's in which a star takes slashes too. TEXT is a whole
 * string. */
bool text_matches(struct span text, const char *pattern);

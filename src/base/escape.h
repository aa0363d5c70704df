/* Names that hold any bytes, written for a terminal. */
#pragma once

#include <stdio.h>

#include "base/file-tree.h"

/* The length of the character that TEXT starts with, or 0 if a terminal must not see it. */
size_t printable_length(struct span text);

/* TEXT from the first byte on that is to be printed: a path of a repository starts at its slash. */
static inline struct span without_tree_root(struct span text)
{
	return span_slice(text, span_starts_with(text, TREE_ROOT) ? strlen(TREE_ROOT) : 0,
			  text.size);
}

/*
 * Writes a name so that it cannot garble a line: a control character, a byte that is not UTF-8,
 * and a backslash before an x, become \xNN.
 */
void print_text(FILE *stream, const char *text);
/* Writes TEXT as a string of JSON, in which a byte that is not UTF-8 becomes \udcNN. */
void print_json_text(FILE *stream, const char *text);

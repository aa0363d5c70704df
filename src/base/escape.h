/* Names that hold any bytes, written for a terminal. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"

/* The length of the character that TEXT starts with, or 0 if a terminal must not see it. */
size_t printable_length(struct span text);

/*
 * Writes a name so that it cannot garble a line: a control character, a byte that is not UTF-8,
 * and a backslash before an x, become \xNN.
 */
void print_text(FILE *stream, const char *text);

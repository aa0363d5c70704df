/* The two ways in which java takes arguments from text. Both add to WORDS. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

enum {
	ARGFILE_MAX_SIZE = 16 << 20
};

/* An @argfile. Gives -EINVAL for a form whose reading differs between releases. */
int argfile_split(struct span text, struct strings *words);
/* For JDK_JAVA_OPTIONS and its like: quotes, but no escapes. An open quote gives -EINVAL. */
int argfile_split_variable(struct span text, struct strings *words);
/* Appends WORD as a line that argfile_split() reads back. */
void argfile_append(struct buffer *out, const char *word);

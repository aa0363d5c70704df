/* The two ways in which java takes arguments from text. Both add to WORDS. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/context.h"

enum {
	ARGFILE_MAX_SIZE = 16 << 20
};

/* Gives -EINVAL for a file that cannot be read, or only once. */
int argfile_load(const char *path, struct buffer *text, struct cause *cause);
/* An @argfile. Gives -EINVAL for a form whose reading differs between releases. */
int argfile_split(struct span text, struct strings *words);
/* For JDK_JAVA_OPTIONS and its like: quotes, but no escapes. An open quote gives -EINVAL. */
int argfile_split_variable(struct span text, struct strings *words);
/* Appends WORD as a line that argfile_split() reads back. */
void argfile_append(struct buffer *out, const char *word);

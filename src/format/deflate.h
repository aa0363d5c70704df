/* Deflate streams in memory, of less than 4 GB. Each call replaces the content of OUT. */
#pragma once

#include "base/buffer.h"

/* The values are zlib's windowBits. */
enum deflate_wrapper {
	DEFLATE_RAW = -15,
	DEFLATE_ZLIB = 15,
};

/* Gives -EBADMSG unless INPUT expands to exactly SIZE bytes. */
int deflate_expand(struct span input, enum deflate_wrapper wrapper, size_t size,
		   struct buffer *out);

/* A buffered writer to a descriptor. It remembers its first error and ignores what follows. */
#pragma once

#include "base/buffer.h"

struct output {
	int fd; /* borrowed */
	int error;
	uint64_t offset; /* bytes accepted so far */
	struct buffer pending;
};

void output_write(struct output *output, struct span bytes);
/* Writes what is pending and frees the buffer. Returns the first error, without logging it. */
int output_flush(struct output *output);

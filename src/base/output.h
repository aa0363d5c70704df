/* A buffered writer to a descriptor. It remembers its first error and ignores what follows. */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"

struct output {
	int fd; /* borrowed, unless output_create() opened it */
	int error;
	uint64_t offset; /* bytes accepted so far */
	struct buffer pending;
	bool will_sync; /* so the disk may as well start on the file while it is being written */
	size_t unsent;  /* to the disk */
};

void output_write(struct output *output, struct span bytes);
/* The same, as a span_sink. */
void output_sink(void *output, struct span bytes);
/* Writes what is pending and frees the buffer. Returns the first error, without logging it. */
int output_flush(struct output *output);

/*
 * For a file in a directory that nobody reads yet. It gets MODE whatever the umask, and a link of
 * its name is not followed. A failure is remembered like any other.
 */
struct output output_create(const char *path, mode_t mode);
/* Flushes and closes. If DURABLE, it waits until the disk has the file. */
int output_close(struct output *output, bool durable);

/*
 * The libFuzzer targets. $JVMDB_FUZZ names the one to run, and tests/fuzz.bats makes their
 * seeds.
 */
#pragma once

#include "base/buffer.h"
#include "base/context.h"

struct target {
	const char *name;
	void (*run)(struct span input);
};

/* Each ends with a zeroed one. */
extern const struct target format_targets[], store_targets[], archive_targets[], link_targets[],
	repo_targets[];

/* It reads each message, and drops it. */
extern const struct context quiet;

/* Puts BYTES in the file "input" of a scratch directory, and returns its path. */
const char *input_file(struct span bytes);
/* Reads every byte, so that a sanitizer sees a span that is out of bounds. */
void touch(struct span bytes);

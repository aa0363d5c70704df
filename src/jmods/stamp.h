/*
 * The stamp in a directory of restored jmods: which JDK they came from, and how. It lists each by
 * its content, because a package may later put real jmods of the same names beside it.
 */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/digest.h"

#define STAMP_NAME ".jvmdb-stamp"

enum stamp_flag {
	STAMP_FROM_RECORD = 1 << 0,
	STAMP_STORED = 1 << 1,
	STAMP_INSTALLED = 1 << 2,
	STAMP_ORIGINAL = 1 << 3, /* every file has the original's bytes */
};

/* A zeroed one stands for none. */
struct stamp {
	bool present;
	char jdk[2 * sizeof(struct digest) + 1]; /* its fingerprint, in hex */
	unsigned flags;
	struct strings files; /* sorted lines: "DIGEST NAME" */
};

#define _cleanup_stamp_ _cleanup_(stamp_release)

static inline void stamp_release(struct stamp *stamp)
{
	strings_release(&stamp->files);
}

/* A directory with no stamp is no error. */
int stamp_load(const struct context *ctx, const char *directory, struct stamp *stamp);
/* Stamps every file in a directory that nobody reads yet. */
int stamp_write(const struct context *ctx, const char *directory, struct digest fingerprint,
		unsigned flags);
/* Whether DIRECTORY/NAME is one of the stamped files, unchanged. It gives only -ENOMEM. */
int stamp_covers(const struct stamp *stamp, const char *directory, const char *name, bool *covered);
bool stamp_is_for(const struct stamp *stamp, struct digest fingerprint);

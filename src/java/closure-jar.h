/* One jar of an application: what identifies it, and where it is now. */
#pragma once

#include <sys/stat.h>

#include "base/context.h"
#include "base/digest.h"

/* Directory and mtime are no part of it. */
struct jar_identity {
	char *name;
	uint64_t size;
	struct digest digest; /* of the central directory, which has each entry's CRC */
	bool is_module;
};

struct jar {
	struct jar_identity id;
	char *path; /* absolute, as its classes' CodeSource has it */
	char *real; /* the same with no links */
	uint64_t mtime;
	struct digest stamp;
	/* Only an absolute Class-Path entry leads to it, and HotSpot follows none. */
	bool absolute;
	bool sealed;
};

/* What else is learnt while the jar is open. */
struct jar_extras {
	struct buffer manifest;
	/* How many jars its INDEX.LIST names, or 0. */
	size_t indexed;
};

/* Fills in the size, digest, mtime and stamp from JAR->real. Returns 1, or 0 if it is no jar. */
int jar_read(struct jar *jar, struct jar_extras *extras);
void jar_release(struct jar *jar);

/* It changes whenever the file is written, touched or replaced, and nobody can set it back. */
struct digest stamp_of(const struct stat *status);

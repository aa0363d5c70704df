/* A tar archive, unpacked to be looked at, and then copied with the changes made to that tree. */
#pragma once

#include "base/array.h"
#include "jmods/repack/stream.h"

#define TARBALL_MAX_SIZE (INT64_C(16) << 30)

/* A name here has no "./" before it, and no slash at either end. */
struct tarball {
	struct stream stream;
	char *tree;
	int format;
	struct strings names;    /* of all entries, sorted */
	struct strings dropped;  /* sorted: to be left out */
	struct strings changed;  /* sorted: files to be taken from the tree, new or not */
	struct strings programs; /* those of the new files that are executable */
	uint64_t kibibytes;      /* of the copy, counted as dpkg counts Installed-Size */
};

#define _cleanup_tarball_ _cleanup_(tarball_release)

/* Makes the directory TREE. Owners and modes are not applied, and devices are not made. */
int tarball_unpack(struct tarball *tarball, struct stream stream, const char *tree);
/* Has the copy take NAME from the tree. A new file that IS_PROGRAM is executable. */
int tarball_change(struct tarball *tarball, const char *name, bool is_program);
/* The same, after giving it this content. */
int tarball_write(struct tarball *tarball, const char *name, bool is_program,
		  const struct buffer *content);
int tarball_copy(struct tarball *tarball, struct output *output);
void tarball_release(struct tarball *tarball);

/* The name for a path as an archive spells it, or NULL. */
char *tarball_name(const char *path);

/* Which names of a directory may be libraries, and where databases are looked for. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/context.h"

#define GCJ_DEFAULT_DATABASE "jvmdb/classmap.db" /* under the library directory */
/* Where refresh lists the configured directories, one a line. */
#define SYSTEM_PATH_FILE "/var/lib/jvmdb/path"

/* Whether PATH is that of a jar, or of a JNI library, wherever a package has it. */
static inline bool listing_is_packaged(struct span path)
{
	return span_ends_with(path, ".jar") ||
	       (span_ends_with(path, ".so") && span_has(path, "/jni/"));
}

/* Hidden files, and the copies that editors and package managers leave: their classes are stale. */
bool listing_ignores(const char *name);
/* Adds the absolute paths of the other names in DIRECTORY, in byte order. */
int listing_read(const char *directory, struct strings *paths);

enum subdirectories {
	SUBDIRECTORIES_ALL,
	/* Those that all may read, and only root or the tree's owner may change. */
	SUBDIRECTORIES_PUBLIC,
};

/* The same for a tree of at most LIMIT files. A link to a directory is not followed. */
int listing_read_tree(const struct context *ctx, const char *directory, enum subdirectories which,
		      size_t limit, struct strings *paths);
/*
 * Adds a directory's jars, the winners first, with no database. One that cannot be read has
 * none.
 */
int listing_jars(const char *directory, struct strings *jars);

/* Adds the directories of a file such as SYSTEM_PATH_FILE. */
int listing_read_path_file(const char *path, struct strings *directories);
/* Adds those, or else the default ones, and gcj's database, whether they exist or not. */
int listing_system_places(const char *path_file, struct strings *places);
/*
 * Adds the directories and databases of the search path TEXT, or if that is NULL of $JVMDB_PATH, or
 * else the system's that have a database.
 */
int listing_places(const char *text, struct strings *places);

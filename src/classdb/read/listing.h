/* Which names of a directory may be libraries, and where databases are looked for. */
#pragma once

#include "base/array.h"

#define GCJ_DEFAULT_DATABASE "jvmdb/classmap.db" /* under the library directory */
/* Where refresh lists the configured directories, one a line. */
#define SYSTEM_PATH_FILE "/var/lib/jvmdb/path"

/* Hidden files, and the copies that editors and package managers leave: their classes are stale. */
bool listing_ignores(const char *name);
/* Adds the absolute paths of the other names in DIRECTORY, in byte order. */
int listing_read(const char *directory, struct strings *paths);
/* Adds the jars among those, with no database. A directory that cannot be read has none. */
int listing_jars(const char *directory, struct strings *jars);

/* Adds the directories of a file such as SYSTEM_PATH_FILE. */
int listing_read_path_file(const char *path, struct strings *directories);
/*
 * Adds the directories and databases of the search path TEXT, or if that is NULL of $JVMDB_PATH, or
 * else the system's that have a database.
 */
int listing_places(const char *text, struct strings *places);

/* The search path of a query, which may also have jars, class directories and a JDK. */
#pragma once

#include "classdb/read/reader.h"
#include "jdk/jdk.h"

enum {
	CLASS_DIRECTORY_MAX_FILES = 100000
};

enum library_order {
	BY_NAME,
	AS_GIVEN, /* each is preferred to the next, as on a class path */
};

/*
 * Adds databases, directories that have one, and libraries. If there is a library among PLACES,
 * they are a class path, so a directory with no database is one of classes.
 */
int places_add(const struct context *ctx, struct search_path *path, const struct strings *places);
/* Adds jars, shared libraries and class directories as one database. */
int places_add_libraries(const struct context *ctx, struct search_path *path,
			 const struct strings *files, enum library_order order);
/* Each of its modules is a file named JDK/lib/modules!/MODULE. */
int places_add_jdk(const struct context *ctx, struct search_path *path, const struct jdk *jdk);

/* The class database commands, and what they share. */
#pragma once

#include "classdb/read/listing.h"
#include "classdb/read/reader.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "jdk/modules.h"
#include "system/package-names.h"

#define FLAG_PATH                                                                     \
	{                                                                             \
		"path", 0, "P", "databases, directories or jars, with colons between" \
	}
#define FLAG_SYSTEM_ROOT                                                               \
	{                                                                              \
		"root", 0, "DIR", "use the databases and packages of the system there" \
	}

extern const struct command index_command, addlibs_command, find_command, list_command,
	conflicts_command, classpath_command, depends_command, linkcheck_command, dbtool_command;

/*
 * Adds --path, or else $JVMDB_PATH, or else those default directories that have a database. Under
 * --root, those are the root's.
 */
int add_search_path(const struct invocation *call, struct search_path *path);
/* Whether that is the system's, since the user has not given one. */
bool path_is_default(const struct invocation *call);
/* The same as add_search_path(), but it fails if PATH is then empty. */
int open_search_path(const struct invocation *call, struct search_path *path);
/* Fails if PATH is empty. */
int need_search_path(const struct invocation *call, const struct search_path *path);
/* Fails if a library has come into the directory of a database, or has left it. */
int check_search_path(const struct invocation *call, struct search_path *path);
/* Those of the JDK that FLAG names, or of the default one. */
int open_jdk_modules(const struct invocation *call, const char *flag, struct jdk_modules *modules);

/* The class database commands, and what they share. */
#pragma once

#include "classdb/read/listing.h"
#include "classdb/read/reader.h"
#include "cli/cli.h"
#include "cli/print.h"

#define FLAG_PATH                                                               \
	{                                                                       \
		"path", 0, "P", "databases or directories, with colons between" \
	}

extern const struct command index_command, addlibs_command, find_command, list_command,
	conflicts_command, classpath_command, dbtool_command;

/* Opens --path, or else $JVMDB_PATH, or else those default directories that have a database. */
int open_search_path(const struct invocation *call, struct search_path *path);
/* Prints NAME, KIND and FILE: as lines, or into an array if JSON is given. */
void print_providers(const struct providers *providers, struct json *json);

/* The jars that a package's entries lead to, and the class paths that they make. */
#pragma once

#include "linkage/launchers.h"

/* The lists of entries that make one class path. Those that name their jars come first. */
enum part {
	PART_SCRIPT,
	PART_SHARED,
	PART_FILES,
	PART_ASSUMED,
	PART_COUNT,
};

/* These give 0 or -ENOMEM. The first finds the jars of ENTRIES, on both sides. */
int launcher_open_entries(const struct launcher_search *search, struct launcher_entries *entries);
/* Puts on the path the private jars of the directories that the program reads whole. */
int launcher_mark_directories(const struct launcher_search *search);
/* Fills in both paths of LAUNCHER, and finds on them the classes that PARTS name. A part may be
 * NULL. */
int launcher_make_paths(const struct launcher_search *search, struct launcher_entries *const *parts,
			struct launcher *launcher);

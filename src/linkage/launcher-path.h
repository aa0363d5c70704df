/* The jars that a package's entries lead to, and the class paths that they make. */
#pragma once

#include "linkage/findings.h"
#include "linkage/launcher-entries.h"

/* The class path of some of a package's scripts, or of a package that has none. */
struct launcher {
	const struct package *package;
	struct code_sources before, after; /* with what their jars lead to */
	struct table jars;                 /* by their paths with no links */
};

/* One package, as it is being examined. */
struct launcher_search {
	const struct loader *before, *after;
	struct findings *findings;
	struct launcher_source *source;
};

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
/*
 * Fills in both paths of LAUNCHER, and finds on them the classes that PARTS name. A part may be
 * NULL.
 */
int launcher_make_paths(const struct launcher_search *search, struct launcher_entries *const *parts,
			struct launcher *launcher);

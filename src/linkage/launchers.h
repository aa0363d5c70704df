/*
 * A package may make its program's class path itself, of links in a directory of its own and of the
 * jars that its scripts name. Then no dependency brings the program a jar that an upload adds.
 */
#pragma once

#include "linkage/launcher-path.h"

/* How a launcher comes by a jar. */
enum launch_way {
	WAY_CLASS_PATH, /* only through that of another jar */
	WAY_ENTRY,
	WAY_PROGRAM, /* it starts it */
};

/* A jar that is on a class path both before the uploads and after. */
struct launched_jar {
	char *origin; /* of the entry that leads to it */
	enum launch_way way;
};

/* A zeroed list is empty. */
struct launchers {
	struct launcher *items;
	size_t count;
	size_t capacity;
};

/*
 * Finds those whose class paths the uploads may change. It adds a finding for each link, and each
 * name in a script, that newly leads nowhere.
 */
int launchers_find(struct launchers *launchers, const struct loader *before,
		   const struct loader *after, struct findings *findings);
void launchers_release(struct launchers *launchers);

/* launcher-check.c: what is wrong with the entries themselves, once they have their jars. */

#define NO_MAIN_CLASS "is started by a script, and has no Main-Class"

/* The phrase for an entry that leads nowhere. */
const char *launcher_absence(enum launcher_role role);
/* These add a finding of the package that is being examined. */
int launcher_report(const struct launcher_search *search, const char *origin, enum verdict verdict,
		    struct span class, const struct failure *failure);
int launcher_report_name(const struct launcher_search *search, const struct launcher_entry *entry,
			 const char *why);
int launcher_report_script(const struct launcher_search *search,
			   const struct launcher_script *script, const char *target,
			   enum link_error error, const char *why);

/* ENTRIES may be NULL. PATH is the class path that they are on afterwards. */
int launcher_check_jars(const struct launcher_search *search,
			const struct launcher_entries *entries, const struct code_sources *path);
int launcher_check_classes(const struct launcher_search *search,
			   const struct launcher_entries *entries);
/* Judges the scripts and the helpers that the package's commands run. */
int launcher_check_needs(const struct launcher_search *search);
/* Tells of a SCRIPT for which script_is_unknown() holds. */
int launcher_check_script(const struct launcher_search *search,
			  const struct launcher_script *script);

/* launcher-starts.c */

/* Judges what SCRIPT starts, if that is uploaded or if the class path of LAUNCHER loses a jar. */
int launcher_check_starts(const struct launcher_search *search,
			  const struct launcher_script *script, const struct launcher *launcher);

/* launcher-options.c */

/* Tells of each option or setting that SCRIPT gains or loses. */
int launcher_check_options(const struct launcher_search *search,
			   const struct launcher_script *script);
/* Tells of each export that a manifest on the class path of LAUNCHER newly asks for in vain. */
int launcher_check_exports(const struct launcher_search *search,
			   const struct launcher_script *script, const struct launcher *launcher);

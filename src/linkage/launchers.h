/*
 * A package may make its program's class path itself, of links in a directory of its own and of the
 * jars that its scripts name. Then no dependency brings the program a jar that an upload adds.
 */
#pragma once

#include "linkage/findings.h"
#include "linkage/loader.h"

enum launcher_role {
	ROLE_ALIAS,   /* a jar or a link where anyone may use it, which is on no class path */
	ROLE_PRIVATE, /* one elsewhere */
	ROLE_LISTED,  /* a jar that a script names */
	ROLE_STARTED, /* one that it starts */
	ROLE_MAIN,    /* a class that it names */
};

/* It owns its text. */
struct launcher_entry {
	char *origin; /* the host's path of the link or the jar, or SCRIPT!/NAME */
	char *target; /* the host's path at which the JVM looks, or the class a/b/C */
	enum launcher_role role;
	unsigned sides;                /* on which the package has it */
	const struct code_source *jar; /* that an entry of that origin leads to today, or NULL */
};

/* That of one script, or of a package that has none. */
struct launcher {
	const struct package *package;
	ARRAY(struct launcher_entry) entries;
	struct code_sources before, after; /* the class paths, with what their jars lead to */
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
/*
 * The entry that puts JAR, or the old jar of that, on the class path; or NULL if it does not stay.
 * With IS_MAIN, it must be one that starts the jar.
 */
const struct launcher_entry *launcher_entry_of(const struct launcher *launcher,
					       const struct code_source *jar, bool is_main);

/* launcher-list.c */

/* What one package has. It borrows all but the files. */
struct launcher_source {
	struct libraries *libraries;
	const uint8_t *before, *after; /* the distances from it, or NULL if it leads to no upload */
	struct launcher files;         /* its jars and links, on either side */
};

/* Gives SOURCES, which has one for each package, their packages and their files. */
int launcher_sources_fill(struct launcher_source *sources, struct libraries *libraries,
			  const struct packages *uploads);
/* Adds those of SOURCE, with nothing but their entries. */
int launchers_list(struct launcher_source *source, struct launchers *launchers);
void launcher_release(struct launcher *launcher);

/*
 * A package may make its program's class path itself, of links in a directory of its own and of the
 * jars that its scripts name. Then no dependency brings the program a jar that an upload adds.
 */
#pragma once

#include "linkage/findings.h"
#include "linkage/loader.h"

/* It owns its text. */
struct launcher_entry {
	char *origin;    /* the host's path of the link or the jar, or COMMAND!/NAME */
	char *path;      /* the host's, where the JVM looks */
	unsigned sides;  /* on which the package has it */
	bool is_on_path; /* it is no mere alias of another package's jar */
	const struct code_source *jar; /* to which that leads today, or NULL */
};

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
 * Makes one for each package, by its index, which has class paths only if the uploads may change
 * them. It adds a finding for each link, and each name in a script, that newly leads nowhere.
 */
int launchers_find(struct launchers *launchers, const struct loader *before,
		   const struct loader *after, struct findings *findings);
void launchers_release(struct launchers *launchers);
/* The entry that puts JAR, or the old jar of that, on the class path; or NULL if it does not stay.
 */
const struct launcher_entry *launcher_entry_of(const struct launcher *launcher,
					       const struct code_source *jar);
/* Makes FINDING one of the launcher's package, at that ENTRY. It gives 0 or -ENOMEM. */
int launcher_adopt(const struct launcher *launcher, const struct launcher_entry *entry,
		   struct finding *finding);

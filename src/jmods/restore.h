/* Putting jmods back, stamped. */
#pragma once

#include "jmods/module/install.h"

struct restore_options {
	bool stored;
	bool installed;
	bool changed; /* take a file that has changed as it is now, and the rest as recorded */
};

/* DIRECTORY is NULL for the JDK's own jmods. Files there that are not ours are never replaced. */
int jmods_restore(const struct install *install, const char *directory,
		  struct restore_options options);

/*
 * Writes the jmods and their stamp into an empty directory that nobody reads yet. MODULES is
 * sorted, or NULL for all.
 */
int restore_fill(const struct install *install, const char *directory,
		 const struct strings *modules, struct restore_options options);

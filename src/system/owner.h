/* Whether a package owns a file, from the package manager's own lists. None of its programs runs.
 */
#pragma once

#include "jdk/root.h"

enum ownership {
	OWNED_BY_NONE,
	OWNED_BY_PACKAGE,
	OWNED_PERHAPS, /* the lists cannot be read: rpm's are in use during a transaction */
};

/* PATH is the system's own. Returns an ownership, or -ENOMEM. */
int owner_of(const struct root *root, const char *path);

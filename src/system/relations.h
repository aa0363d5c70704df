/* What packages declare of one another, in the syntax of each package manager. */
#pragma once

#include "linkage/packages.h"
#include "repo/package.h"

/*
 * Adds the LIST that a FIELD of a package's description has, if that is one of its relations or its
 * version. PACKAGE may be NULL. It gives 0 or -ENOMEM.
 */
int relations_add(struct packages *packages, struct package *package, enum package_format format,
		  struct span field, struct span list);
/* Takes the first item of such a LIST, and gives its name. *CONSTRAINT is what follows from < = or
 * >. */
struct span relations_take(enum package_format format, struct span *list, struct span *constraint);
/* Finds the package of that NAME or adds it, as one whose relations are known. */
int relations_describe(struct packages *packages, struct span name, struct package **package);

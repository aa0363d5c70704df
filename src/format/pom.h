/* The dependencies in a pom.xml of Maven's. */
#pragma once

#include "base/buffer.h"

/* Its spans point into the file, and are empty for what is not there. */
struct pom_dependency {
	struct span group, artifact, version, scope, optional;
};

/*
 * Visits those of the project itself, and not those of its plugins, profiles or management. A
 * negative result ends the walk. A file that is not well formed gives what can be made of it.
 */
int pom_dependencies(struct span text,
		     int (*visit)(void *data, const struct pom_dependency *dependency), void *data);

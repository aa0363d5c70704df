/* Looking for a class among a system's packages, whose jars make up no one class path. */
#pragma once

#include "linkage/scope.h"

/* Its owner fills in the packages, and zeroes the rest. It must not move. */
struct package_search {
	struct packages packages;
	struct jdk_modules no_jdk;
	struct libraries libraries;
	struct loader loader;
	struct scope scope;
};

/* Adds to PATH the packages' other jars that may have one of NAMES, as find takes them. NULL is
 * any. */
int package_search_open(const struct context *ctx, struct package_search *search,
			struct search_path *path, const struct strings *names);
void package_search_close(struct package_search *search);
/* Puts the best of each class's providers first in the sorted FOUND: a library, and not a bundle.
 */
int package_search_rank(struct package_search *search, struct providers *found);

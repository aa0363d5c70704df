/* The classes that a main class leads to, and those among them that are not there. */
#pragma once

#include "linkage/probes.h"

/* Its owner sets the scope, and zeroes the rest. */
struct start_walk {
	struct scope *scope;
	struct ways ways;
	struct table places; /* in those, by the class's name */
	ARRAY(struct probed_use) misses;
	size_t current; /* the node that is being followed */
	bool is_eager;  /* the JVM needs what is being reached in order to link that */
	struct class_uses scratch;
};

#define _cleanup_start_walk_ _cleanup_(start_walk_release)

int start_walk_run(struct start_walk *walk, struct span main_class);
/* Whether a probe guards USE, one of the misses, or its jar's pom has the library as optional. */
int start_walk_is_optional(const struct start_walk *walk, const struct probed_use *use,
			   bool *answer);
void start_walk_release(struct start_walk *walk);

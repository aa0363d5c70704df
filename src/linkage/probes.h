/*
 * Code finds out whether a library is there by a probe: it loads one of its classes by name, or
 * uses one where NoClassDefFoundError is caught. What only runs after that does not need the
 * library.
 */
#pragma once

#include "linkage/scope.h"
#include "linkage/ways.h"

/* A use of a class that is missing. */
struct probed_use {
	struct span missing;
	const struct code_source *library; /* that has it, or NULL */
	size_t user;                       /* the node of the class with the use */
	bool is_eager; /* that class needs it to load or to be verified, before its own code runs */
};

/*
 * Whether the use comes after a probe for that library which fails in SCOPE. It does if each of the
 * WAYS to it passes a class that has the probe, or asks a yes or no of one that has; or if the
 * class with the use is one of several kinds that a class with a probe by name picks from.
 */
int probes_guard(struct scope *scope, const struct ways *ways, const struct probed_use *use,
		 bool *answer);

/*
 * Code finds out whether a library is there by a probe: it loads one of its classes by name, or
 * uses one where NoClassDefFoundError is caught. What only runs after that does not need the
 * library.
 */
#pragma once

#include "linkage/scope.h"

/* A use of a class that is missing, and how a program gets there. */
struct probed_use {
	struct span missing;
	const struct code_source *library; /* that has it, or NULL */
	const struct code_source *jar;     /* of the way */
	bool is_eager; /* the class needs it to load or to be verified, before any code of its own
			  runs */
	/* The class with the use, and then each that names the one before, as far as the jar goes.
	 */
	ARRAY(struct span) way;
};

/* Appends a class to the way. It gives 0 or -ENOMEM. */
int probed_use_add(struct probed_use *use, struct span class);
void probed_use_release(struct probed_use *use);

/*
 * Whether the use comes after a probe for that library which fails in SCOPE. It does if a class on
 * the way has the probe, or asks a yes or no of one that has, or if the class with the use is one
 * of several kinds that a class with a probe by name picks from.
 */
int probes_guard(struct scope *scope, const struct probed_use *use, bool *answer);

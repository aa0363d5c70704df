/*
 * How a jar finds out whether a library is there: it loads one of its classes by name, or uses one
 * where NoClassDefFoundError is caught. What it then does with that library needs none if it is
 * absent.
 */
#pragma once

#include "linkage/scope.h"

struct probe {
	char *name;         /* a/b/C, outside the jar */
	struct span tester; /* the class that tests for it */
};

/* A zeroed one is empty. Threads may share it. */
struct probes {
	const struct code_source *jar;
	ARRAY(struct probe) all;
};

int probes_read(struct probes *probes, struct libraries *libraries, const struct code_source *jar);
void probes_release(struct probes *probes);

/* A class of that jar which uses what is missing, and how a program gets there. */
struct probed_use {
	struct span missing;
	const struct code_source *library; /* that has it, or NULL */
	/* The class, and then each that names the one before, back to one that is used from
	 * outside. */
	ARRAY(struct span) way;
};

/*
 * Whether the use depends on a test for that library, which fails in SCOPE. It does if a class on
 * the way tests or asks one that does, or if the class is one of several kinds that a tester picks.
 */
int probes_guard(const struct probes *probes, struct scope *scope, const struct probed_use *use,
		 bool *answer);

/* What the new jar of a replacement uses and the old one did not, and whether its users have that.
 */
#pragma once

#include "java/optional-marks.h"
#include "linkage/scope.h"

struct new_use {
	size_t class; /* of the new jar, by its index */
	struct class_use use;
	bool is_parent;
};

/* A zeroed one is empty. Threads may share it. */
struct new_needs {
	const struct replacement *replacement;
	ARRAY(struct new_use) uses;
	struct table known; /* a key for each use of the old jar, and for each package that a class
			       used */
	/* The classes of the new jar that each of them names: from its start up to the next one's.
	 */
	size_t *starts;
	ARRAY(size_t) edges;
	struct optional_marks marks; /* of the new jar */
};

/*
 * Notes the uses of OLD, the old jar or one that has lost classes to the new. What only the jars
 * LOST have counts as new all the same.
 */
int new_needs_note(struct new_needs *needs, const struct subject *old,
		   const struct code_sources *lost);
/* NEEDS has its replacement, and the old uses. */
int new_needs_find(struct new_needs *needs);
void new_needs_release(struct new_needs *needs);

/*
 * Adds a finding for each package of which the subject of the open SCOPE lacks something that the
 * new jar needs. WIDER, unless NULL, is a scope that may tell where that is.
 */
int new_needs_check(const struct new_needs *needs, struct scope *scope, struct scope *wider,
		    struct findings *findings);

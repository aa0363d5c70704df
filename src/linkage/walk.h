/* Walking from some classes to all that they name. The scope's needs grow as it goes. */
#pragma once

#include "linkage/scope.h"

/* Finds each class of SOURCE. */
int walk_add_all(struct scope *scope, const struct code_source *source);
/* Finds a class by its NAME as people write it. FROM leads to it, unless that is NULL. */
int walk_add(struct scope *scope, const struct need *from, struct span name,
	     const struct need **out);

/* Finds the classes that FROM names, and adds their sources to USED, unless that is NULL. */
int walk_follow(struct scope *scope, const struct need *from, enum edges edges,
		struct code_sources *used);

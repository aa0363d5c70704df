/* What the JVM makes of one use of another class. */
#pragma once

#include "linkage/hierarchy.h"

#define MAIN_DESCRIPTOR "([Ljava/lang/String;)V"

/* FROM has loaded. The zeroed FAILURE stays so if the use links. */
int resolve_use(struct hierarchy *hierarchy, const struct loaded_class *from,
		const struct class_use *use, struct failure *failure);
/* Whether java finds a main() in CLASS, which has loaded. If not, FAILURE says so. */
bool can_start(const struct hierarchy *hierarchy, const struct loaded_class *class,
	       struct failure *failure);

/* What the JVM makes of one use of another class. */
#pragma once

#include "linkage/hierarchy.h"

/* FROM has loaded. The zeroed FAILURE stays so if the use links. */
int resolve_use(struct hierarchy *hierarchy, const struct loaded_class *from,
		const struct class_use *use, struct failure *failure);

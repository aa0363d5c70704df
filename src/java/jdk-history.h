/* What the JDK has given up. */
#pragma once

#include "format/class-body.h"

/* Whether the class a/b/C is in a package that only a JDK has had, so that it never was optional.
 */
bool class_was_of_jdk(struct span name);
/* Whether all that a deprecated METHOD of the JDK does is throw, so that it is there only to link.
 */
bool method_is_retired(const struct classfile *class, const struct class_member *method,
		       struct span *thrown);

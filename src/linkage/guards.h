/* Which of the classes that a subject names it cannot do without. */
#pragma once

#include "linkage/subject.h"

/*
 * Fills the empty REQUIRED, which borrows from a subject that has its uses. It leads from each
 * class outside the subject to one that needs it, but for those that only annotations name and
 * those that are used only where NoClassDefFoundError is caught. It gives 0 or -ENOMEM.
 */
int guards_find_required(const struct subject *subject, struct table *required);

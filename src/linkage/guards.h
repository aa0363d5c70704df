/* Which of the classes that a subject names it cannot do without. */
#pragma once

#include "linkage/subject.h"

/* Whether CLASS, which is of a jar, goes on without the target of its USE. */
bool use_is_guarded(const struct parsed_class *class, const struct class_use *use);
/*
 * Fills the empty REQUIRED, which borrows from a subject that has its uses. It leads from each
 * class outside the subject to one that needs it, but for those that only annotations name and
 * those that are used only where NoClassDefFoundError is caught. It gives 0 or -ENOMEM.
 */
int guards_find_required(const struct subject *subject, struct table *required);
/*
 * Sets *FOUND to the hosts, such as Ant, whose classes only the subject's plug-ins for them use. A
 * host is there whenever it runs a plug-in. It gives 0 or -ENOMEM.
 */
int guards_find_hosts(const struct subject *subject, unsigned *found);
/* Whether one of those brings the class a/b/C. */
bool hosts_have_class(unsigned found, struct span class);

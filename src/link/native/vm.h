/* --vm, which leaves an image one of the JVMs of java.base. */
#pragma once

#include "link/native/module.h"

/* Fails unless BASE has the JVM of that NAME. */
int vm_check(const struct context *ctx, const char *name, const struct java_module *base);
/* Whether a file of java.base belongs to another JVM than NAME. */
bool vm_is_others(const char *name, const char *path);
/* Appends a jvm.cfg with the comments of the OLD one, in which the other JVMs of BASE lead to NAME.
 */
void vm_write_config(const char *name, const struct java_module *base, struct span old,
		     struct buffer *out);

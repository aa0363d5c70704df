/* The native methods that shared libraries implement. */
#pragma once

#include "base/file.h"
#include "format/class-body.h"

/* A zeroed one is empty. */
struct jni_exports {
	struct strings symbols; /* sorted */
	bool has_on_load;       /* which may register methods under any symbol */
};

/* Adds those of one more library. */
int jni_exports_add(struct jni_exports *exports, const struct file *file, struct cause *cause);
/* Whether the JVM would find a symbol for METHOD of the class a/b/C. It gives 0 or -ENOMEM. */
int jni_exports_find(const struct jni_exports *exports, struct span class,
		     const struct class_member *method, bool *found);

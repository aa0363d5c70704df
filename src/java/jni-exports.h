/* The native methods that shared libraries implement. */
#pragma once

#include "base/file.h"
#include "format/class-body.h"
#include "format/zip.h"

/* A zeroed one is empty. */
struct jni_exports {
	struct strings symbols; /* sorted */
	bool has_on_load;       /* which may register methods under any symbol */
};

/* Adds those of one more library. */
int jni_exports_add(struct jni_exports *exports, const struct file *file, struct cause *cause);
/* The same for the shared libraries in a jar, of which *COUNT have been read. It gives 0 or
 * -ENOMEM. */
int jni_exports_add_embedded(struct jni_exports *exports, const struct zip *zip, size_t *count);
/* Adds all of OTHERS. It gives 0 or -ENOMEM. */
int jni_exports_copy(struct jni_exports *exports, const struct jni_exports *others);
/* Whether the JVM would find a symbol for METHOD of the class a/b/C. It gives 0 or -ENOMEM. */
int jni_exports_find(const struct jni_exports *exports, struct span class,
		     const struct class_member *method, bool *found);

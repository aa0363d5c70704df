/* What a class holds, whether that is read from its class file or from a skeleton. */
#pragma once

#include "java/skeleton.h"

/* One of the two is open. A zeroed one is closed. */
struct class_data {
	struct classfile file;
	struct skeleton_class stored;
};

#define _cleanup_class_data_ _cleanup_(class_data_close)

static inline void class_data_close(struct class_data *class)
{
	classfile_close(&class->file);
}

int class_data_body(const struct class_data *class, struct class_body *body, struct cause *cause);
int class_data_uses(const struct class_data *class, const struct class_body *body,
		    struct class_uses *uses, struct cause *cause);

/* A visitor's negative result ends these walks. */

/*
 * Visits the classes that it names in a role up to LAST, perhaps more than once. A name may be any
 * bytes.
 */
int class_data_refs(const struct class_data *class, enum name_role last, class_ref_fn *visit,
		    void *data, struct cause *cause);
/* Its superclass, and then its interfaces. A name lasts only for its visit. */
int class_data_parents(const struct class_data *class, class_ref_fn *visit, void *data);
/* The fields and methods of its constants. A skeleton lacks some that the class declares itself. */
int class_data_members(const struct class_data *class, member_ref_fn *visit, void *data);
/* Its string constants. A skeleton has only those that name a class or can lead to a module of the
 * JDK. */
int class_data_texts(const struct class_data *class, class_ref_fn *visit, void *data);

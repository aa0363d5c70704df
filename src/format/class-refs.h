/* The classes that a class file can need at run time. */
#pragma once

#include "format/classfile.h"

/* NAME is a/b/C, in the JVM's UTF-8, but it may be any bytes. A negative result ends the walk. */
typedef int class_ref_fn(void *data, struct span name);
typedef int member_ref_fn(void *data, const struct member_ref *member);

/*
 * Calls VISIT, perhaps more than once, for each class of the constant pool, of the descriptors, and
 * of the annotations that are kept at run time. Debug information and generics do not count.
 */
int class_refs(const struct classfile *class, class_ref_fn *visit, void *data, struct cause *cause);
/* Only the classes of its generics, which reflection can ask for. */
int class_refs_signatures(const struct classfile *class, class_ref_fn *visit, void *data,
			  struct cause *cause);
/* Only the classes that have a constant of their own, which is far quicker. */
int class_refs_constants(const struct classfile *class, class_ref_fn *visit, void *data);

/* The classes that a class file can need at run time. */
#pragma once

#include "format/classfile.h"

/* NAME is a/b/C, in the JVM's UTF-8. A negative result ends the walk. */
typedef int class_ref_fn(void *data, struct span name);

/*
 * Calls VISIT, perhaps more than once, for each class of the constant pool, of the descriptors, and
 * of the annotations that are kept at run time. Debug information and generics do not count.
 */
int class_refs(const struct classfile *class, class_ref_fn *visit, void *data, struct cause *cause);
/* The same, but faster, and NAME may be any bytes. */
int class_refs_unchecked(const struct classfile *class, class_ref_fn *visit, void *data,
			 struct cause *cause);
/* The same with generics, whose classes reflection can ask for. */
int class_refs_generic(const struct classfile *class, class_ref_fn *visit, void *data,
		       struct cause *cause);
/* Only the classes that have a constant of their own, which is far quicker. NAME may be any bytes.
 */
int class_refs_constants(const struct classfile *class, class_ref_fn *visit, void *data);

/* The jar that a class loader's URL stands for, which may be inside another jar. */
#pragma once

#include "java/jar.h"

/* A zeroed one is empty. */
struct class_source {
	char *path;
	char *inner; /* the entry of a nested jar or of a directory of classes, or "" */
};

#define _cleanup_class_source_ _cleanup_(class_source_release)

/*
 * It takes file:JAR, jar:file:JAR!/, jar:file:JAR!/INNER!/ and Spring Boot's
 * jar:nested:JAR/!INNER!/. Any other URL gives -EINVAL.
 */
int class_source_parse(struct span url, struct class_source *source);
void class_source_release(struct class_source *source);

/* Opens the jar that has the classes. Their names there start with *PREFIX, which it borrows. */
int class_source_open(const struct class_source *source, struct jar *jar, const char **prefix,
		      struct cause *cause);

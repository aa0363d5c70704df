/* The JNI libraries that a distribution packages apart from their jars. */
#pragma once

#include "base/array.h"
#include "base/table.h"
#include "format/zip.h"

/* A zeroed one is empty. */
struct system_jni {
	struct strings paths;
	struct table classes; /* from a/b/C.class to the path of the library with its methods */
};

int system_jni_open(struct system_jni *jni);
/* Adds to PATHS the libraries for the classes of a jar. */
int system_jni_find(const struct system_jni *jni, const struct zip *zip, struct strings *paths);
void system_jni_close(struct system_jni *jni);

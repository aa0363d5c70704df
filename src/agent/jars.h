/* The ext jars that are open, each behind the JDK's own reader of one class path entry. */
#pragma once

#include <stdatomic.h>

#include "agent/java.h"
#include "agent/lookup.h"

#define CLASS_PATH_CLASS "jdk/internal/loader/URLClassPath"

struct jars {
	const struct lookup *lookup;
	jclass class_path_class, exception_class;
	jmethodID to_url, open, references, add_url, url_path;
	jobject opener; /* an empty class path, whose monitor guards the tree */
	void *tree;
	/* A class path of what the open jars' Class-Path names outside the ext directories. */
	jobject beyond;
	atomic_bool extended; /* whether that covers the other jars too */
};

/* On failure, BINDER says what is missing. */
bool jars_init(struct jars *jars, struct binder *binder, const struct lookup *lookup);
/* The reader of a jar, or NULL if it cannot be opened. The caller provides a local frame. */
jobject jars_open(struct jars *jars, JNIEnv *env, const char *path);
/* Adds to BEYOND what any ext jar's Class-Path names. The first call reads every manifest. */
void jars_extend(struct jars *jars, JNIEnv *env);

/* Overriding methods of a JDK class in C, with no Java source to build or to ship. */
#pragma once

#include "agent/java.h"

struct method {
	const char *name;
	const char *signature;
};

/*
 * Defines NAME in the boot loader, as a subclass of PARENT whose only methods are these natives.
 * Returns NULL if the JVM refuses, perhaps with an exception pending.
 */
jclass subclass_define(JNIEnv *env, const char *name, const char *parent,
		       const struct method *methods, size_t count);

/* An instance of SUBCLASS that has the fields of ORIGINAL, or NULL. */
jobject subclass_adopt(jvmtiEnv *jvmti, JNIEnv *env, unsigned release, jclass subclass,
		       jobject original);

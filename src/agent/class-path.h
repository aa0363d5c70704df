/*
 * Puts the ext jars ahead of the class path.
 *
 * The application class loader asks one object, its URLClassPath, for every class file and
 * resource. That object is replaced by a subclass that asks the winning jar first. So the JDK still
 * reads the jar and defines the class, as for any class path entry, and no earlier look-up can
 * change who wins.
 */
#pragma once

#include "agent/java.h"
#include "agent/lookup.h"

/* Returns NULL, or a private name that this JVM lacks. Then nothing has changed. */
const char *class_path_install(jvmtiEnv *jvmti, JNIEnv *env, struct lookup *lookup);

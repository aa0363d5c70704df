/*
 * Loads a native method's library at its first call.
 *
 * Loading it along with the class would be simpler, but would run JNI_OnLoad before the class's
 * initialiser, and would give a class that loads its own library a second copy.
 */
#pragma once

#include "agent/java.h"
#include "agent/lookup.h"

/* Returns NULL, or a private name that this JVM lacks. */
const char *natives_install(jvmtiEnv *jvmti, JNIEnv *env, struct lookup *lookup);
/* The ClassPrepare event, once natives_install() has succeeded. */
void JNICALL natives_prepare_class(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass class);

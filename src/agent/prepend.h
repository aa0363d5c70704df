/* Puts every ext jar at the front of the class path, on a JVM whose private names are not known. */
#pragma once

#include "agent/java.h"
#include "agent/lookup.h"

/* Returns whether it could. It leaves no exception pending. */
bool prepend_jars(jvmtiEnv *jvmti, JNIEnv *env, const struct lookup *lookup);

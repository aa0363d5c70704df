/* A stand-in for a native method of any signature, which runs until the method is bound anew. */
#pragma once

#include "agent/java.h"

/* Gets METHOD bound, or leaves an exception pending. */
typedef void stub_resolver(JNIEnv *env, jmethodID method);

/*
 * Binds the native METHOD of CLASS to a stub. A call of it runs RESOLVE, and then calls the method
 * again; if that still leads to the stub, it throws UnsatisfiedLinkError.
 */
int stub_register(jvmtiEnv *jvmti, JNIEnv *env, jclass class, jmethodID method,
		  stub_resolver *resolve);

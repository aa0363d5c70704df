/*
 * JNI without a check after every call: while an exception is pending, these do nothing and return
 * NULL or 0.
 */
#pragma once

#include <jvmti.h>

#include "base/buffer.h"
#include "base/context.h"

static inline bool java_threw(JNIEnv *env)
{
	return (*env)->ExceptionCheck(env);
}

jobject java_call(JNIEnv *env, jobject object, jmethodID method, ...);
/* Calls CLASS's own method, even if the object overrides it. */
jobject java_call_exact(JNIEnv *env, jobject object, jclass class, jmethodID method, ...);
jobject java_call_static(JNIEnv *env, jclass class, jmethodID method, ...);
jobject java_new(JNIEnv *env, jclass class, jmethodID constructor, ...);
void java_throw(JNIEnv *env, const char *class, const char *message);
/* Throws OutOfMemoryError if R is -ENOMEM. Returns whether R is no error. */
bool java_succeeded(JNIEnv *env, int r);

/* Appends a string as UTF-8. Returns false, with an exception pending, if it cannot. */
bool java_text(JNIEnv *env, jstring string, struct buffer *out);
/* A file's name, decoded as the JDK will encode it again. */
jstring java_file_name(JNIEnv *env, const char *path);

/* Looks names up, and remembers the first that this JVM lacks. It leaves no exception pending. */
struct binder {
	JNIEnv *env;
	const char *missing;
};

/* A global reference. */
jclass bind_class(struct binder *binder, const char *name);
jmethodID bind_method(struct binder *binder, jclass class, const char *name, const char *type);
jmethodID bind_static(struct binder *binder, jclass class, const char *name, const char *type);
jfieldID bind_field(struct binder *binder, jclass class, const char *name, const char *type);

/* Memory that JVMTI allocated, to be given back at the end of the scope. */
struct tool_memory {
	jvmtiEnv *jvmti;
	union {
		char *text;
		jmethodID *methods;
		jfieldID *fields;
		unsigned char *bytes;
	};
};

#define TOOL_MEMORY(name, environment) \
	_cleanup_(tool_memory_release) struct tool_memory name = { .jvmti = (environment) }

void tool_memory_release(struct tool_memory *memory);

enum access_flag {
	ACCESS_PUBLIC = 0x1,
	ACCESS_STATIC = 0x8,
	ACCESS_FINAL = 0x10,
	ACCESS_NATIVE = 0x100,
};

#define JAVA_OBJECT "Ljava/lang/Object;"
#define JAVA_STRING "Ljava/lang/String;"
#define JAVA_CLASS "Ljava/lang/Class;"
#define JAVA_LOADER "Ljava/lang/ClassLoader;"
#define JAVA_URL "Ljava/net/URL;"
#define JAVA_ENUMERATION "Ljava/util/Enumeration;"

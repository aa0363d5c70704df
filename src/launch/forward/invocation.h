/* As much of JNI as the forwarding libjvm needs, so that it builds with no JDK. */
#pragma once

#include <stdint.h>

typedef int32_t jint;
typedef void *jobject;

enum {
	JNI_OK = 0,
	JNI_ERR = -1,
};

struct vm_option {
	char *text;
	void *extra;
};

struct vm_arguments {
	jint version;
	jint count;
	struct vm_option *options;
	uint8_t ignore_unrecognized;
};

/*
 * A JavaVM and a JNIEnv each point to a table of functions, whose places the specification
 * fixes.
 */
typedef void (*const *function_table)(void);

enum vm_function {
	VM_GET_ENV = 6
};

enum env_function {
	ENV_FIND_CLASS = 6,
	ENV_EXCEPTION_CLEAR = 17,
	ENV_PUSH_LOCAL_FRAME = 19,
	ENV_POP_LOCAL_FRAME = 20,
	ENV_GET_METHOD_ID = 33,
	ENV_CALL_OBJECT_METHOD = 34,
	ENV_GET_FIELD_ID = 94,
	ENV_GET_OBJECT_FIELD = 95,
	ENV_GET_STATIC_METHOD_ID = 113,
	ENV_CALL_STATIC_OBJECT_METHOD = 114,
	ENV_NEW_STRING_UTF = 167,
	ENV_SET_OBJECT_ARRAY_ELEMENT = 174,
	ENV_EXCEPTION_CHECK = 228,
};

/* Function number INDEX of TABLE, which gives RESULT and takes TABLE and then the rest. */
#define JNI_FUNCTION(table, index, result, ...) \
	((result(*)(function_table *, ##__VA_ARGS__))(*(table))[index])

#include "launch/forward/jvmti.h"

#include <stddef.h>

/* One less than the numbers that the specification gives them. */
enum jvmti_function {
	DEALLOCATE = 46,
	SET_TAG = 106,
	ITERATE_OVER_REACHABLE_OBJECTS = 109,
	GET_OBJECTS_WITH_TAGS = 113,
	DISPOSE_ENVIRONMENT = 126,
	ADD_CAPABILITIES = 141,
};

enum {
	JVMTI_VERSION_1 = 0x30010000,
	ITERATION_IGNORE = 2,
	CLASS_TAG = 1,
	OBJECT_TAG = 2,
};

struct capabilities {
	unsigned can_tag_objects : 1;
	unsigned rest[3];
};

typedef jint root_callback(jint kind, int64_t class_tag, int64_t size, int64_t *tag, void *data);

static jint tag_root(jint kind, int64_t class_tag, int64_t size, int64_t *tag, void *data)
{
	(void)kind;
	(void)size;
	(void)data;
	if (class_tag == CLASS_TAG)
		*tag = OBJECT_TAG;
	return ITERATION_IGNORE;
}

static jobject find_root(function_table *jvmti, jobject class)
{
	static const struct capabilities tagging = { .can_tag_objects = 1 };
	const int64_t wanted = OBJECT_TAG;
	jobject *objects = NULL;
	jobject found;
	jint count = 0;

	if (JNI_FUNCTION(jvmti, ADD_CAPABILITIES, jint,
			 const struct capabilities *)(jvmti, &tagging) != JNI_OK ||
	    JNI_FUNCTION(jvmti, SET_TAG, jint, jobject, int64_t)(jvmti, class, CLASS_TAG) !=
		    JNI_OK ||
	    JNI_FUNCTION(jvmti, ITERATE_OVER_REACHABLE_OBJECTS, jint, root_callback *, void *,
			 void *, void *)(jvmti, tag_root, NULL, NULL, NULL) != JNI_OK ||
	    JNI_FUNCTION(jvmti, GET_OBJECTS_WITH_TAGS, jint, jint, const int64_t *, jint *,
			 jobject **, void *)(jvmti, 1, &wanted, &count, &objects, NULL) != JNI_OK)
		return NULL;
	found = count == 1 ? objects[0] : NULL;
	JNI_FUNCTION(jvmti, DEALLOCATE, jint, void *)(jvmti, objects);
	return found;
}

jobject jvmti_find_root(function_table *vm, jobject class)
{
	function_table *jvmti;
	jobject found;

	if (JNI_FUNCTION(vm, VM_GET_ENV, jint, function_table **, jint)(vm, &jvmti,
									JVMTI_VERSION_1) != JNI_OK)
		return NULL;
	found = find_root(jvmti, class);
	JNI_FUNCTION(jvmti, DISPOSE_ENVIRONMENT, jint)(jvmti);
	return found;
}

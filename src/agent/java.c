#include "agent/java.h"

#include "base/text.h"

/* Returns what CALL gives for the arguments after LAST, which it knows as "arguments". */
#define RETURN_CALL(env, last, call)                    \
	do {                                            \
		va_list arguments;                      \
		jobject result;                         \
                                                        \
		if (java_threw(env))                    \
			return NULL;                    \
		va_start(arguments, last);              \
		result = (call);                        \
		va_end(arguments);                      \
		return java_threw(env) ? NULL : result; \
	} while (0)

jobject java_call(JNIEnv *env, jobject object, jmethodID method, ...)
{
	RETURN_CALL(env, method, (*env)->CallObjectMethodV(env, object, method, arguments));
}

jobject java_call_exact(JNIEnv *env, jobject object, jclass class, jmethodID method, ...)
{
	RETURN_CALL(env, method,
		    (*env)->CallNonvirtualObjectMethodV(env, object, class, method, arguments));
}

jobject java_call_static(JNIEnv *env, jclass class, jmethodID method, ...)
{
	RETURN_CALL(env, method, (*env)->CallStaticObjectMethodV(env, class, method, arguments));
}

jobject java_new(JNIEnv *env, jclass class, jmethodID constructor, ...)
{
	RETURN_CALL(env, constructor, (*env)->NewObjectV(env, class, constructor, arguments));
}

void java_throw(JNIEnv *env, const char *class, const char *message)
{
	jclass found = java_threw(env) ? NULL : (*env)->FindClass(env, class);

	if (found)
		(*env)->ThrowNew(env, found, message);
}

bool java_succeeded(JNIEnv *env, int r)
{
	if (r == -ENOMEM)
		java_throw(env, "java/lang/OutOfMemoryError", "in the jvmdb agent");
	return r >= 0;
}

bool java_text(JNIEnv *env, jstring string, struct buffer *out)
{
	const char *text = java_threw(env) ? NULL : (*env)->GetStringUTFChars(env, string, NULL);

	if (!text)
		return false;
	utf8_append_modified(out, span_of(text));
	(*env)->ReleaseStringUTFChars(env, string, text);
	return java_succeeded(env, buffer_status(out));
}

static jstring new_string(JNIEnv *env, const char *text)
{
	return java_threw(env) ? NULL : (*env)->NewStringUTF(env, text);
}

static jstring decode(JNIEnv *env, const char *path)
{
	jclass system = (*env)->FindClass(env, "java/lang/System");
	jclass string = (*env)->FindClass(env, "java/lang/String");
	jmethodID property = (*env)->GetStaticMethodID(env, system, "getProperty",
						       "(" JAVA_STRING ")" JAVA_STRING);
	jmethodID constructor = (*env)->GetMethodID(env, string, "<init>", "([B" JAVA_STRING ")V");
	jsize length = (jsize)strlen(path);
	jbyteArray bytes = (*env)->NewByteArray(env, length);

	if (!bytes)
		return NULL;
	(*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)path);
	return java_new(
		env, string, constructor, bytes,
		java_call_static(env, system, property, new_string(env, "sun.jnu.encoding")));
}

jstring java_file_name(JNIEnv *env, const char *path)
{
	const char *rest = path;

	while (*rest && (uint8_t)*rest < 0x80)
		rest++;
	if (!*rest || java_threw(env))
		return new_string(env, path);
	if ((*env)->PushLocalFrame(env, 8) < 0)
		return NULL;
	return (*env)->PopLocalFrame(env, decode(env, path));
}

static void *settle(struct binder *binder, void *found, const char *name)
{
	if (!found && !binder->missing)
		binder->missing = name;
	(*binder->env)->ExceptionClear(binder->env);
	return found;
}

jclass bind_class(struct binder *binder, const char *name)
{
	JNIEnv *env = binder->env;
	jclass local = settle(binder, (*env)->FindClass(env, name), name);
	jclass global = (*env)->NewGlobalRef(env, local);

	(*env)->DeleteLocalRef(env, local);
	return global;
}

jmethodID bind_method(struct binder *binder, jclass class, const char *name, const char *type)
{
	JNIEnv *env = binder->env;

	return settle(binder, class ? (*env)->GetMethodID(env, class, name, type) : NULL, name);
}

jmethodID bind_static(struct binder *binder, jclass class, const char *name, const char *type)
{
	JNIEnv *env = binder->env;

	return settle(binder, class ? (*env)->GetStaticMethodID(env, class, name, type) : NULL,
		      name);
}

jfieldID bind_field(struct binder *binder, jclass class, const char *name, const char *type)
{
	JNIEnv *env = binder->env;

	return settle(binder, class ? (*env)->GetFieldID(env, class, name, type) : NULL, name);
}

void tool_memory_release(struct tool_memory *memory)
{
	(*memory->jvmti)->Deallocate(memory->jvmti, memory->bytes);
}

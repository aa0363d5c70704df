/*
 * The system class loader's class path is found by its shape, and by no name: it is a field whose
 * value has getURLs(), and a constructor that takes such URLs first.
 */
#include "agent/prepend.h"
#include "base/text.h"

#define URLS "[" JAVA_URL

enum {
	MAX_PARAMETERS = 255
};

struct url_maker {
	JNIEnv *env;
	jclass file_class, url_class;
	jmethodID new_file, canonical, to_uri, to_url;
};

static jobject url_of(const struct url_maker *maker, const char *path)
{
	JNIEnv *env = maker->env;
	jobject file = java_new(env, maker->file_class, maker->new_file, java_file_name(env, path));

	return java_call(env, java_call(env, java_call(env, file, maker->canonical), maker->to_uri),
			 maker->to_url);
}

/* The URLs of JARS, and then those of OLD. */
static jobjectArray join_urls(const struct url_maker *maker, const struct strings *jars,
			      jobjectArray old)
{
	JNIEnv *env = maker->env;
	const jsize first_old = (jsize)jars->count;
	const jsize count = first_old + (*env)->GetArrayLength(env, old);
	jobjectArray urls = (*env)->NewObjectArray(env, count, maker->url_class, NULL);

	for (jsize i = 0; i < count && !java_threw(env) && (*env)->PushLocalFrame(env, 8) == 0;
	     i++) {
		jobject url = i < first_old
				      ? url_of(maker, jars->items[i])
				      : (*env)->GetObjectArrayElement(env, old, i - first_old);

		if (!java_threw(env))
			(*env)->SetObjectArrayElement(env, urls, i, url);
		(*env)->PopLocalFrame(env, NULL);
	}
	return urls;
}

static jmethodID find_constructor(jvmtiEnv *jvmti, jclass class)
{
	TOOL_MEMORY(list, jvmti);
	jint count = 0;

	(*jvmti)->GetClassMethods(jvmti, class, &count, &list.methods);
	for (jint i = 0; i < count; i++) {
		TOOL_MEMORY(name, jvmti);
		TOOL_MEMORY(type, jvmti);

		if ((*jvmti)->GetMethodName(jvmti, list.methods[i], &name.text, &type.text, NULL) ==
			    JVMTI_ERROR_NONE &&
		    streq(name.text, "<init>") && starts_with(type.text, "(" URLS))
			return list.methods[i];
	}
	return NULL;
}

/* A class path that has JARS before all that VALUE has, or NULL if VALUE is no class path. */
static jobject extended(jvmtiEnv *jvmti, const struct url_maker *maker, const struct strings *jars,
			jobject value)
{
	JNIEnv *env = maker->env;
	struct binder binder = { .env = env };
	jclass class = (*env)->GetObjectClass(env, value);
	jmethodID get_urls = bind_method(&binder, class, "getURLs", "()" URLS);
	jmethodID constructor = get_urls ? find_constructor(jvmti, class) : NULL;
	jobjectArray old = constructor ? java_call(env, value, get_urls) : NULL;
	const jvalue arguments[MAX_PARAMETERS] = { { .l = old ? join_urls(maker, jars, old)
							      : NULL } };

	return old && !java_threw(env) ? (*env)->NewObjectA(env, class, constructor, arguments)
				       : NULL;
}

static jobject reference_in(jvmtiEnv *jvmti, JNIEnv *env, jobject object, jclass class,
			    jfieldID field)
{
	TOOL_MEMORY(type, jvmti);
	jint flags = ACCESS_STATIC;

	(*jvmti)->GetFieldModifiers(jvmti, class, field, &flags);
	(*jvmti)->GetFieldName(jvmti, class, field, NULL, &type.text, NULL);
	return !(flags & ACCESS_STATIC) && type.text && type.text[0] == 'L'
		       ? (*env)->GetObjectField(env, object, field)
		       : NULL;
}

/* JDK 11 has the one class path in two fields, so each that holds it gets the same replacement. */
static bool replace_class_path(jvmtiEnv *jvmti, const struct url_maker *maker,
			       const struct strings *jars, jobject loader)
{
	JNIEnv *env = maker->env;
	jobject original = NULL, replacement = NULL;

	for (jclass class = (*env)->GetObjectClass(env, loader); class;
	     class = (*env)->GetSuperclass(env, class)) {
		TOOL_MEMORY(list, jvmti);
		jint count = 0;

		(*jvmti)->GetClassFields(jvmti, class, &count, &list.fields);
		if ((*env)->EnsureLocalCapacity(env, 8 * count + 8) < 0)
			return false;
		for (jint i = 0; i < count; i++) {
			jobject value = reference_in(jvmti, env, loader, class, list.fields[i]);

			if (value && !replacement) {
				original = value;
				replacement = extended(jvmti, maker, jars, value);
			}
			if (java_threw(env))
				return false;
			if (replacement && (*env)->IsSameObject(env, value, original))
				(*env)->SetObjectField(env, loader, list.fields[i], replacement);
		}
	}
	return replacement != NULL;
}

bool prepend_jars(jvmtiEnv *jvmti, JNIEnv *env, const struct lookup *lookup)
{
	_cleanup_strings_ struct strings jars = { 0 };
	struct binder binder = { .env = env };
	jclass file = bind_class(&binder, "java/io/File");
	const struct url_maker maker = {
		.env = env,
		.file_class = file,
		.url_class = bind_class(&binder, "java/net/URL"),
		.new_file = bind_method(&binder, file, "<init>", "(" JAVA_STRING ")V"),
		.canonical = bind_method(&binder, file, "getCanonicalFile", "()Ljava/io/File;"),
		.to_uri = bind_method(&binder, file, "toURI", "()Ljava/net/URI;"),
		.to_url = bind_method(&binder, bind_class(&binder, "java/net/URI"), "toURL",
				      "()" JAVA_URL),
	};
	jclass loaders = bind_class(&binder, "java/lang/ClassLoader");
	jmethodID get_loader =
		bind_static(&binder, loaders, "getSystemClassLoader", "()" JAVA_LOADER);
	jobject loader = binder.missing ? NULL : java_call_static(env, loaders, get_loader);
	bool done = loader && lookup_all_jars(lookup, &jars) >= 0 &&
		    (jars.count == 0 || replace_class_path(jvmti, &maker, &jars, loader));

	(*env)->ExceptionClear(env);
	return done;
}

#include "launch/forward/restore.h"

#include <string.h>

#include "launch/forward/hotspot.h"
#include "launch/forward/jvmti.h"

#define STRING "Ljava/lang/String;"
#define URL "Ljava/net/URL;"
#define LOADERS "jdk/internal/loader/ClassLoaders"
#define CLASS_PATH "jdk/internal/loader/URLClassPath"

enum {
	LOCAL_REFERENCES = 16
};

static void hide_options(void *library, const struct items *reply, enum item_tag tag)
{
	char ***options = items_next(reply, tag, NULL)
				  ? hotspot_field(library, "Arguments", "_jvm_args_array")
				  : NULL;
	int *count = options ? hotspot_field(library, "Arguments", "_num_jvm_args") : NULL;

	if (!count)
		return;
	ITEMS_EACH (hidden, reply, tag) {
		int at = 0;

		while (at < *count && strcmp((*options)[at], hidden) != 0)
			at++;
		if (at < *count)
			memmove(*options + at, *options + at + 1,
				(size_t)(--*count - at) * sizeof(char *));
	}
}

void restore_options(void *library, const struct items *reply)
{
	hide_options(library, reply, ITEM_FIRST_OPTION);
	hide_options(library, reply, ITEM_LAST_OPTION);
}

/* These do nothing while an exception is pending, so a run of them needs one check at its end. */

static bool threw(function_table *env)
{
	return JNI_FUNCTION(env, ENV_EXCEPTION_CHECK, uint8_t)(env);
}

static jobject from_text(function_table *env, enum env_function function, const char *text)
{
	return threw(env) ? NULL : JNI_FUNCTION(env, function, jobject, const char *)(env, text);
}

static void *member(function_table *env, enum env_function function, jobject class,
		    const char *name, const char *type)
{
	return threw(env) ? NULL
			  : JNI_FUNCTION(env, function, void *, jobject, const char *,
					 const char *)(env, class, name, type);
}

/* The method takes one string, or none if TEXT is NULL. */
static jobject call_static(function_table *env, const char *class_name, const char *name,
			   const char *type, const char *text)
{
	jobject class = from_text(env, ENV_FIND_CLASS, class_name);
	void *method = member(env, ENV_GET_STATIC_METHOD_ID, class, name, type);
	jobject argument = text ? from_text(env, ENV_NEW_STRING_UTF, text) : NULL;

	return threw(env) ? NULL
			  : JNI_FUNCTION(env, ENV_CALL_STATIC_OBJECT_METHOD, jobject, jobject,
					 void *, ...)(env, class, method, argument);
}

static void clear_property(function_table *env, const char *name, jobject unused)
{
	(void)unused;
	call_static(env, "java/lang/System", "clearProperty", "(" STRING ")" STRING, name);
}

static void find_resource(function_table *env, const char *name, jobject unused)
{
	(void)unused;
	call_static(env, "java/lang/ClassLoader", "getSystemResource", "(" STRING ")" URL, name);
}

/* The class loader opens its entries in their order, up to the one that is asked for. */
static void open_jars(function_table *env, const char *count, jobject unused)
{
	jobject loader =
		call_static(env, LOADERS, "appClassLoader", "()Ljava/lang/ClassLoader;", NULL);
	void *field =
		member(env, ENV_GET_FIELD_ID,
		       from_text(env, ENV_FIND_CLASS, "jdk/internal/loader/BuiltinClassLoader"),
		       "ucp", "L" CLASS_PATH ";");
	void *get = member(env, ENV_GET_METHOD_ID, from_text(env, ENV_FIND_CLASS, CLASS_PATH),
			   "getLoader", "(I)L" CLASS_PATH "$Loader;");
	jobject class_path = threw(env) ? NULL
					: JNI_FUNCTION(env, ENV_GET_OBJECT_FIELD, jobject, jobject,
						       void *)(env, loader, field);
	jobject (*call)(function_table *, jobject, void *, ...) =
		JNI_FUNCTION(env, ENV_CALL_OBJECT_METHOD, jobject, jobject, void *, ...);

	(void)unused;
	if (class_path)
		call(env, class_path, get, (jint)strtol(count, NULL, 10) - 1);
}

/*
 * HotSpot would make the URL when it first loads a class of that jar, and keep it in URLS. By then
 * the program may have set a security manager, which would take that for the program's own doing.
 */
static void make_url(function_table *env, const char *text, jobject urls)
{
	jobject url = call_static(env, LOADERS, "toFileURL", "(" STRING ")" URL, item_rest(text));
	void (*set)(function_table *, jobject, jint, jobject) =
		JNI_FUNCTION(env, ENV_SET_OBJECT_ARRAY_ELEMENT, void, jobject, jint, jobject);

	if (!threw(env))
		set(env, urls, (jint)strtol(text, NULL, 10), url);
}

static void for_each(function_table *env, const struct items *reply, enum item_tag tag,
		     void (*restore)(function_table *env, const char *text, jobject object),
		     jobject object)
{
	ITEMS_EACH (text, reply, tag) {
		if (JNI_FUNCTION(env, ENV_PUSH_LOCAL_FRAME, jint, jint)(env, LOCAL_REFERENCES) ==
		    JNI_OK) {
			restore(env, text, object);
			JNI_FUNCTION(env, ENV_POP_LOCAL_FRAME, jobject, jobject)(env, NULL);
		}
		JNI_FUNCTION(env, ENV_EXCEPTION_CLEAR, void)(env);
	}
}

void restore_class_loader(function_table *vm, function_table *env, const struct items *reply)
{
	jobject type = items_next(reply, ITEM_JAR_URL, NULL)
			       ? from_text(env, ENV_FIND_CLASS, "[" URL)
			       : NULL;
	jobject urls = type ? jvmti_find_root(vm, type) : NULL;

	if (urls)
		for_each(env, reply, ITEM_JAR_URL, make_url, urls);
	for_each(env, reply, ITEM_CLEAR_PROPERTY, clear_property, NULL);
	for_each(env, reply, ITEM_FIND_RESOURCE, find_resource, NULL);
	for_each(env, reply, ITEM_OPEN_JARS, open_jars, NULL);
}

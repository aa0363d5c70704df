#include "launch/forward/restore.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "base/cleanup.h"
#include "launch/forward/hotspot.h"

#define OBJECT "Ljava/lang/Object;"
#define DOMAIN "java/security/ProtectionDomain"
#define STRING "Ljava/lang/String;"
#define CODE_SOURCE "java/security/CodeSource"
#define SECURE_LOADER "java/security/SecureClassLoader"
#define CLASS_PATH "jdk/internal/loader/URLClassPath"

enum {
	/* A program that ends sooner does not pay for opening its jars. */
	OPEN_AFTER_SECONDS = 1,
	LOCAL_REFERENCES = 48,
};

void restore_options(void *library, const struct reply *reply)
{
	char ***options = hotspot_field(library, "Arguments", "_jvm_args_array");
	int *count = hotspot_field(library, "Arguments", "_num_jvm_args");

	for (char *hidden = NULL;
	     options && count && (hidden = reply_next(reply, REPLY_HIDDEN_OPTION, hidden));) {
		int at = 0;

		while (at < *count && strcmp((*options)[at], hidden) != 0)
			at++;
		if (at < *count)
			memmove(*options + at, *options + at + 1,
				(size_t)(--*count - at) * sizeof(char *));
	}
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

/* FUNCTION calls or constructs. The method takes at most two objects. */
static jobject call(function_table *env, enum env_function function, jobject target, void *method,
		    jobject first, jobject second)
{
	return threw(env) ? NULL
			  : JNI_FUNCTION(env, function, jobject, jobject, void *,
					 ...)(env, target, method, first, second);
}

static jobject field_of(function_table *env, jobject object, const char *class, const char *name,
			const char *type)
{
	void *field =
		member(env, ENV_GET_FIELD_ID, from_text(env, ENV_FIND_CLASS, class), name, type);

	return threw(env) || !object ? NULL
				     : JNI_FUNCTION(env, ENV_GET_OBJECT_FIELD, jobject, jobject,
						    void *)(env, object, field);
}

static void *method_of(function_table *env, const char *class, const char *name, const char *type)
{
	return member(env, ENV_GET_METHOD_ID, from_text(env, ENV_FIND_CLASS, class), name, type);
}

static jobject construct(function_table *env, const char *name, const char *type, jobject argument)
{
	jobject class = from_text(env, ENV_FIND_CLASS, name);

	return call(env, ENV_NEW_OBJECT, class,
		    member(env, ENV_GET_METHOD_ID, class, "<init>", type), argument, NULL);
}

static jobject call_static(function_table *env, const char *class_name, const char *name,
			   const char *type, jobject first, jobject second)
{
	jobject class = from_text(env, ENV_FIND_CLASS, class_name);

	return call(env, ENV_CALL_STATIC_OBJECT_METHOD, class,
		    member(env, ENV_GET_STATIC_METHOD_ID, class, name, type), first, second);
}

static jobject app_loader(function_table *env)
{
	return call_static(env, "jdk/internal/loader/ClassLoaders", "appClassLoader",
			   "()Ljava/lang/ClassLoader;", NULL, NULL);
}

static jobject code_source_of(function_table *env, const char *text)
{
	jobject url = construct(env, "java/net/URL", "(Ljava/lang/String;)V",
				from_text(env, ENV_NEW_STRING_UTF, text));

	return construct(env, CODE_SOURCE, "(Ljava/net/URL;[Ljava/security/CodeSigner;)V", url);
}

static jobject key_of(function_table *env, const char *url)
{
	return construct(env, SECURE_LOADER "$CodeSourceKey", "(L" CODE_SOURCE ";)V",
			 code_source_of(env, url));
}

/*
 * HotSpot asks the loader for the domain of its own URL, and the loader looks in this map first.
 * The classes of an AOT cache have their domain already, so that gets the other URL.
 */
static void map_code_source(function_table *env, const char *archived, const char *loaded)
{
	jobject loader = app_loader(env);
	jobject domains = field_of(env, loader, SECURE_LOADER, "pdcache", "Ljava/util/Map;");
	void *make = method_of(env, SECURE_LOADER, "getProtectionDomain",
			       "(L" CODE_SOURCE ";)L" DOMAIN ";");
	void *get = method_of(env, "java/util/Map", "get", "(" OBJECT ")" OBJECT);
	void *put = method_of(env, "java/util/Map", "put", "(" OBJECT OBJECT ")" OBJECT);
	void *field = member(env, ENV_GET_FIELD_ID, from_text(env, ENV_FIND_CLASS, DOMAIN),
			     "codesource", "L" CODE_SOURCE ";");
	jobject source = code_source_of(env, loaded);
	jobject key = key_of(env, archived);
	jobject domain = call(env, ENV_CALL_OBJECT_METHOD, domains, get, key, NULL);

	if (domain) {
		JNI_FUNCTION(env, ENV_SET_OBJECT_FIELD, void, jobject, void *, jobject)
		(env, domain, field, source);
		key = key_of(env, loaded);
	} else {
		domain = call(env, ENV_CALL_OBJECT_METHOD, loader, make, source, NULL);
	}
	call(env, ENV_CALL_OBJECT_METHOD, domains, put, key, domain);
}

static void restore_code_source(function_table *env, const char *urls)
{
	const char *space = strchr(urls, ' ');
	_cleanup_free_ char *archived = space ? strndup(urls, (size_t)(space - urls)) : NULL;

	if (archived)
		map_code_source(env, archived, space + 1);
}

static void restore_class_path(function_table *env, const char *class_path)
{
	call_static(env, "java/lang/System", "setProperty", "(" STRING STRING ")" STRING,
		    from_text(env, ENV_NEW_STRING_UTF, "java.class.path"),
		    from_text(env, ENV_NEW_STRING_UTF, class_path));
}

static void clear_property(function_table *env, const char *name)
{
	call_static(env, "java/lang/System", "clearProperty", "(" STRING ")" STRING,
		    from_text(env, ENV_NEW_STRING_UTF, name), NULL);
}

static void find_resource(function_table *env, const char *name)
{
	call_static(env, "java/lang/ClassLoader", "getSystemResource", "(" STRING ")Ljava/net/URL;",
		    from_text(env, ENV_NEW_STRING_UTF, name), NULL);
}

static void for_each(function_table *env, const struct reply *reply, enum reply_tag tag,
		     void (*restore)(function_table *env, const char *text))
{
	for (char *text = NULL; (text = reply_next(reply, tag, text));) {
		if (JNI_FUNCTION(env, ENV_PUSH_LOCAL_FRAME, jint, jint)(env, LOCAL_REFERENCES) ==
		    JNI_OK) {
			restore(env, text);
			JNI_FUNCTION(env, ENV_POP_LOCAL_FRAME, jobject, jobject)(env, NULL);
		}
		JNI_FUNCTION(env, ENV_EXCEPTION_CLEAR, void)(env);
	}
}

void restore_class_loader(function_table *env, const struct reply *reply)
{
	for_each(env, reply, REPLY_CLASS_PATH, restore_class_path);
	for_each(env, reply, REPLY_CLEAR_PROPERTY, clear_property);
	for_each(env, reply, REPLY_CODE_SOURCE, restore_code_source);
	for_each(env, reply, REPLY_FIND_RESOURCE, find_resource);
}

/* A process has one JVM. */
static struct {
	function_table *vm;
	jint count;
} opening;

static void *open_jars(void *unused)
{
	struct attach_arguments thread = { JNI_VERSION_1_2, "jvmdb", NULL };
	function_table *vm = opening.vm;
	function_table *env;
	jobject class_path;
	void *get;

	sleep(OPEN_AFTER_SECONDS);
	if (JNI_FUNCTION(vm, VM_ATTACH_CURRENT_THREAD_AS_DAEMON, jint, function_table **,
			 void *)(vm, &env, &thread) != JNI_OK)
		return unused;

	/* It opens the entries in their order, up to the one that is asked for. */
	class_path = field_of(env, app_loader(env), "jdk/internal/loader/BuiltinClassLoader", "ucp",
			      "L" CLASS_PATH ";");
	get = method_of(env, CLASS_PATH, "getLoader", "(I)L" CLASS_PATH "$Loader;");
	if (class_path && !threw(env))
		JNI_FUNCTION(env, ENV_CALL_OBJECT_METHOD, jobject, jobject, void *, ...)
	(env, class_path, get, opening.count - 1);
	JNI_FUNCTION(env, ENV_EXCEPTION_CLEAR, void)(env);
	JNI_FUNCTION(vm, VM_DETACH_CURRENT_THREAD, jint)(vm);
	return unused;
}

void restore_open_jars(function_table *vm, const struct reply *reply)
{
	const char *count = reply_next(reply, REPLY_OPEN_JARS, NULL);
	sigset_t all, old;
	pthread_t thread;

	if (!count)
		return;
	opening.vm = vm;
	opening.count = (jint)strtol(count, NULL, 10);
	/* The thread is to take no signal that is meant for the program. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	if (pthread_create(&thread, NULL, open_jars, NULL) == 0)
		pthread_detach(thread);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

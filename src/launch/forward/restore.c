#include "launch/forward/restore.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "base/cleanup.h"

#define CODE_SOURCE "java/security/CodeSource"
#define SECURE_LOADER "java/security/SecureClassLoader"
#define CLASS_PATH "jdk/internal/loader/URLClassPath"

enum {
	/* A program that ends sooner does not pay for opening its jars. */
	OPEN_AFTER_SECONDS = 1,
	LOCAL_REFERENCES = 32,
};

static uint64_t exported_number(void *library, const char *name)
{
	const uint64_t *number = dlsym(library, name);

	return number ? *number : 0;
}

/* HotSpot describes its own fields to debuggers, in a table that ends with a nameless type. */
static void *static_field(void *library, const char *type, const char *field)
{
	char *const *table = dlsym(library, "gHotSpotVMStructs");
	uint64_t stride = exported_number(library, "gHotSpotVMStructEntryArrayStride");
	uint64_t type_at = exported_number(library, "gHotSpotVMStructEntryTypeNameOffset");
	uint64_t field_at = exported_number(library, "gHotSpotVMStructEntryFieldNameOffset");
	uint64_t address_at = exported_number(library, "gHotSpotVMStructEntryAddressOffset");

	for (char *entry = table && stride ? *table : NULL; entry && *(char **)(entry + type_at);
	     entry += stride)
		if (strcmp(*(char **)(entry + type_at), type) == 0 &&
		    strcmp(*(char **)(entry + field_at), field) == 0)
			return *(void **)(entry + address_at);
	return NULL;
}

void restore_options(void *library, const struct reply *reply)
{
	char ***options = static_field(library, "Arguments", "_jvm_args_array");
	int *count = static_field(library, "Arguments", "_num_jvm_args");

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

static jobject app_loader(function_table *env)
{
	jobject class = from_text(env, ENV_FIND_CLASS, "jdk/internal/loader/ClassLoaders");

	return call(env, ENV_CALL_STATIC_OBJECT_METHOD, class,
		    member(env, ENV_GET_STATIC_METHOD_ID, class, "appClassLoader",
			   "()Ljava/lang/ClassLoader;"),
		    NULL, NULL);
}

static jobject code_source_of(function_table *env, const char *text)
{
	jobject url = construct(env, "java/net/URL", "(Ljava/lang/String;)V",
				from_text(env, ENV_NEW_STRING_UTF, text));

	return construct(env, CODE_SOURCE, "(Ljava/net/URL;[Ljava/security/CodeSigner;)V", url);
}

/* HotSpot asks the loader for the domain of its own URL, and the loader looks in this map first. */
static void restore_code_source(function_table *env, const char *archived, const char *loaded)
{
	jobject loader = app_loader(env);
	jobject domains = field_of(env, loader, SECURE_LOADER, "pdcache", "Ljava/util/Map;");
	void *get = method_of(env, SECURE_LOADER, "getProtectionDomain",
			      "(L" CODE_SOURCE ";)Ljava/security/ProtectionDomain;");
	void *put = method_of(env, "java/util/Map", "put",
			      "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
	jobject domain =
		call(env, ENV_CALL_OBJECT_METHOD, loader, get, code_source_of(env, loaded), NULL);
	jobject key = construct(env, SECURE_LOADER "$CodeSourceKey", "(L" CODE_SOURCE ";)V",
				code_source_of(env, archived));

	call(env, ENV_CALL_OBJECT_METHOD, domains, put, key, domain);
}

void restore_code_sources(function_table *env, const struct reply *reply)
{
	for (char *urls = NULL; (urls = reply_next(reply, REPLY_CODE_SOURCE, urls));) {
		const char *space = strchr(urls, ' ');
		_cleanup_free_ char *archived =
			space ? strndup(urls, (size_t)(space - urls)) : NULL;

		if (archived && JNI_FUNCTION(env, ENV_PUSH_LOCAL_FRAME, jint,
					     jint)(env, LOCAL_REFERENCES) == JNI_OK) {
			restore_code_source(env, archived, space + 1);
			JNI_FUNCTION(env, ENV_POP_LOCAL_FRAME, jobject, jobject)(env, NULL);
		}
		JNI_FUNCTION(env, ENV_EXCEPTION_CLEAR, void)(env);
	}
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

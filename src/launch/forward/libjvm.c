/*
 * Stands in for a JDK's libjvm.so, so as to get the options as the launcher has parsed them. It
 * needs only the C library, and passes them on as they are unless jvmdb gives a whole reply.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/cleanup.h"
#include "launch/forward/restore.h"

#define EXPORT __attribute__((visibility("default")))
#define REAL_DIRECTORY "%s/lib/server"

enum {
	MAX_VARIABLES = 4
};

EXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments);
EXPORT jint JNI_GetCreatedJavaVMs(void *machines, jint size, jint *count);
EXPORT jint JNI_CreateJavaVM(function_table **vm, function_table **env, struct vm_arguments *given);

/* The launcher calls from one thread at a time. */
static struct {
	void *library;
	char home[PATH_MAX];
	char own_directory[PATH_MAX];
} real;

static bool cut_name(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash)
		*slash = '\0';
	return slash;
}

/* Where the launcher has put the directory of its libjvm first, it would have been the real one. */
static void restore_library_path(void)
{
	const char *path = getenv("LD_LIBRARY_PATH");
	size_t length = strlen(real.own_directory);
	char *restored;

	if (!path || strncmp(path, real.own_directory, length) != 0 || path[length] != ':' ||
	    asprintf(&restored, REAL_DIRECTORY "%s", real.home, path + length) < 0)
		return;
	setenv("LD_LIBRARY_PATH", restored, 1);
	free(restored);
}

static bool load(void)
{
	char path[PATH_MAX + 32];
	Dl_info self;

	if (!realpath("/proc/self/exe", real.home) || !cut_name(real.home) ||
	    !cut_name(real.home) || !dladdr(&real, &self))
		return false;
	snprintf(real.own_directory, sizeof(real.own_directory), "%s", self.dli_fname);
	cut_name(real.own_directory);
	restore_library_path();

	snprintf(path, sizeof(path), REAL_DIRECTORY "/libjvm.so", real.home);
	real.library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
	if (!real.library)
		fprintf(stderr, "Error: %s\n", dlerror());
	return real.library;
}

/* The real library's function of that name, or NULL. */
#define REAL(function)                                                                  \
	__extension__((__typeof__(function) *)(real.library || load()                   \
						       ? dlsym(real.library, #function) \
						       : NULL))

jint JNI_GetDefaultJavaVMInitArgs(void *arguments)
{
	jint (*function)(void *) = REAL(JNI_GetDefaultJavaVMInitArgs);

	return function ? function(arguments) : JNI_ERR;
}

jint JNI_GetCreatedJavaVMs(void *machines, jint size, jint *count)
{
	jint (*function)(void *, jint, jint *) = REAL(JNI_GetCreatedJavaVMs);

	return function ? function(machines, size, count) : JNI_ERR;
}

/* ARGUMENTS has room for them. */
static void add_options(const struct reply *reply, enum reply_tag tag,
			struct vm_arguments *arguments)
{
	for (char *text = NULL; (text = reply_next(reply, tag, text));)
		arguments->options[arguments->count++].text = text;
}

static size_t count_items(const struct reply *reply)
{
	size_t count = 0;

	for (size_t i = 0; i < reply->size; i++)
		count += reply->items[i] == '\0';
	return count;
}

/* Exchanges variables that are set with those at ASSIGNMENTS, so a second call undoes the first. */
static void exchange_variables(char **assignments)
{
	for (; *assignments; assignments++) {
		for (char **variable = environ; *variable; variable++) {
			char *old = *variable;

			if (strncmp(old, *assignments, strcspn(*assignments, "=") + 1) != 0)
				continue;
			*variable = *assignments;
			*assignments = old;
			break;
		}
	}
}

jint JNI_CreateJavaVM(function_table **vm, function_table **env, struct vm_arguments *given)
{
	__typeof__(JNI_CreateJavaVM) *create = REAL(JNI_CreateJavaVM);
	/* It is never freed, since the JVM may keep pointers into its options. */
	static struct reply reply;
	_cleanup_free_ struct vm_option *options = NULL;
	char *variables[MAX_VARIABLES + 1] = { 0 };
	struct vm_arguments edited = *given;
	char *text = NULL;
	jint result;

	if (!create)
		return JNI_ERR;
	if (!reply.items && ask_helper(real.own_directory, real.home, given, &reply))
		options = calloc(count_items(&reply) + 1, sizeof(*options));
	if (!options)
		return create(vm, env, given);

	edited.options = options;
	edited.count = 0;
	add_options(&reply, REPLY_HIDDEN_OPTION, &edited);
	add_options(&reply, REPLY_OPTION, &edited);
	for (size_t i = 0; i < MAX_VARIABLES && (text = reply_next(&reply, REPLY_VARIABLE, text));
	     i++)
		variables[i] = text;

	exchange_variables(variables);
	result = create(vm, env, &edited);
	exchange_variables(variables);
	if (result != JNI_OK)
		return result;
	restore_options(real.library, &reply);
	restore_code_sources(*env, &reply);
	restore_open_jars(*vm, &reply);
	return JNI_OK;
}

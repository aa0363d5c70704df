/*
 * Stands in for a JDK's libjvm.so, so as to get the options as the launcher has parsed them. It
 * needs only the C library, and passes them on as they are unless jvmdb gives a whole reply.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/cleanup.h"
#include "launch/forward/hotspot.h"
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
	bool guest; /* this is the copy in an enabled JDK */
} real;

static struct helper helper;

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

/* A guest may be loaded by any program, and otherwise the program is the JDK's bin/java. */
static bool find_home(void)
{
	size_t suffix = strlen("/" SWITCH_DIRECTORY);
	size_t length;
	Dl_info self;

	if (!dladdr(&real, &self))
		return false;
	snprintf(real.own_directory, sizeof(real.own_directory), "%s", self.dli_fname);
	cut_name(real.own_directory);
	length = realpath(real.own_directory, real.home) ? strlen(real.home) : 0;
	real.guest =
		length >= suffix && strcmp(real.home + length - suffix, "/" SWITCH_DIRECTORY) == 0;
	return (real.guest || realpath("/proc/self/exe", real.home)) && cut_name(real.home) &&
	       cut_name(real.home);
}

/* Whoever set the environment of such a process is not to choose its classes. */
static bool is_privileged(void)
{
	return getauxval(AT_SECURE) || getuid() != geteuid() || getgid() != getegid();
}

static bool is_off(void)
{
	const char *mode = getenv("JVMDB_CDS");

	return mode && strcmp(mode, "off") == 0;
}

static bool load(void)
{
	char path[PATH_MAX + 32];

	if (!find_home())
		return false;
	restore_library_path();
	/* It gets ready while the real library is loaded. */
	if (!is_privileged() && !is_off())
		helper_start(&helper, real.own_directory, real.home, real.guest);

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

	/* Only a program that embeds a JVM asks this, and it may never start one. */
	helper_end(&helper);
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

static bool mentions(const struct vm_arguments *arguments, const char *text)
{
	const char *variables[] = { getenv("JAVA_TOOL_OPTIONS"), getenv("_JAVA_OPTIONS") };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		if (variables[i] && strstr(variables[i], text))
			return true;
	for (jint i = 0; i < arguments->count; i++)
		if (strstr(arguments->options[i].text, text))
			return true;
	return false;
}

/* A program that embeds a JVM may pass hooks along with its options, and has no main class. */
static bool is_from_launcher(const struct vm_arguments *arguments)
{
	for (jint i = 0; i < arguments->count; i++)
		if (arguments->options[i].extra)
			return false;
	return mentions(arguments, "-Dsun.java.launcher=SUN_STANDARD");
}

static bool ask(const struct vm_arguments *given, struct reply *reply)
{
	if (reply->items || is_privileged() || !is_from_launcher(given))
		return false;
	if (is_off() &&
	    (mentions(given, "-Djava.ext.dirs=") || mentions(given, "-XX:VMOptionsFile=")))
		helper_start(&helper, real.own_directory, real.home, real.guest);
	return helper_ask(&helper, given, reply);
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
	if (ask(given, &reply))
		options = calloc(count_items(&reply) + 1, sizeof(*options));
	if (!options) {
		helper_end(&helper);
		return create(vm, env, given);
	}

	edited.options = options;
	edited.count = 0;
	add_options(&reply, REPLY_HIDDEN_OPTION, &edited);
	add_options(&reply, REPLY_OPTION, &edited);
	add_options(&reply, REPLY_LAST_OPTION, &edited);
	for (size_t i = 0; i < MAX_VARIABLES && (text = reply_next(&reply, REPLY_VARIABLE, text));
	     i++)
		variables[i] = text;

	exchange_variables(variables);
	result = create(vm, env, &edited);
	exchange_variables(variables);
	helper_end(&helper);
	if (result != JNI_OK)
		return result;
	restore_options(real.library, &reply);
	restore_class_loader(*env, &reply);
	restore_open_jars(*vm, &reply);
	hotspot_tally_at_exit(real.library, reply_next(&reply, REPLY_TALLY, NULL));
	return JNI_OK;
}

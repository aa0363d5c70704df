/*
 * Stands in for a JDK's libjvm.so, so as to get the options as the launcher has parsed them. It
 * needs only the C library, and passes them on as they are unless jvmdb gives a whole reply.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "launch/forward/held.h"
#include "launch/forward/jars.h"
#include "launch/forward/restart.h"
#include "launch/forward/restore.h"
#include "launch/forward/watch.h"

#define EXPORT __attribute__((visibility("default")))
#define REAL_DIRECTORY "%s/lib/server"
#define EXT_OPTION "-Djava.ext.dirs="
#define OPTIONS_FILE_OPTION "-XX:VMOptionsFile="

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
	bool restarted;
	bool can_restart; /* which a run needs, to use an archive */
} real;

static const struct installation installation = { real.own_directory, real.home };
static struct exchange *exchange;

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
	return getauxval(AT_SECURE) || getauxval(AT_UID) != getauxval(AT_EUID) ||
	       getauxval(AT_GID) != getauxval(AT_EGID);
}

static bool is_off(void)
{
	const char *mode = getenv("JVMDB_CDS");

	return !real.can_restart || (mode && strcmp(mode, "off") == 0);
}

static void start_helper(void)
{
	exchange = exchange_new(&installation, real.guest ? ROLE_GUEST : ROLE_START);
	exchange_start(exchange);
}

static bool load(void)
{
	char path[PATH_MAX + 32];

	if (!find_home())
		return false;
	restore_library_path();
	real.restarted = restart_has_happened();
	real.can_restart = !real.restarted && restart_is_possible();
	/* It gets ready while the real library is loaded. */
	if (!is_privileged() && !is_off()) {
		held_prepare();
		start_helper();
	}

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
	exchange_end(TAKE_PTR(exchange));
	return function ? function(machines, size, count) : JNI_ERR;
}

/* ARGUMENTS has room for them. */
static void add_options(const struct items *items, enum item_tag tag,
			struct vm_arguments *arguments)
{
	ITEMS_EACH (text, items, tag)
		arguments->options[arguments->count++].text = text;
}

/* OPTIONS, unless it is empty, takes the place of those that were given. */
static bool edit_options(const struct items *options, const struct items *reply,
			 struct vm_arguments *arguments)
{
	const struct vm_arguments given = *arguments;
	struct vm_option *edited = calloc((size_t)given.count + items_count(options, ITEM_OPTION) +
						  items_count(reply, ITEM_FIRST_OPTION) +
						  items_count(reply, ITEM_LAST_OPTION) + 1,
					  sizeof(*edited));

	if (!edited)
		return false;
	arguments->options = edited;
	arguments->count = 0;
	add_options(reply, ITEM_FIRST_OPTION, arguments);
	add_options(options, ITEM_OPTION, arguments);
	for (jint i = 0; options->size == 0 && i < given.count; i++)
		edited[arguments->count++] = given.options[i];
	add_options(reply, ITEM_LAST_OPTION, arguments);
	return true;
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

/* Whether IS_WANTED holds for an option, or for the value of a variable that HotSpot reads. */
static bool has_option(const struct vm_arguments *arguments, bool (*is_wanted)(const char *text))
{
	const char *variables[] = { getenv("JAVA_TOOL_OPTIONS"), getenv("_JAVA_OPTIONS") };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		if (variables[i] && is_wanted(variables[i]))
			return true;
	for (jint i = 0; i < arguments->count; i++)
		if (is_wanted(arguments->options[i].text))
			return true;
	return false;
}

static bool names_launcher(const char *text)
{
	return strcmp(text, "-Dsun.java.launcher=SUN_STANDARD") == 0;
}

/* A path that cannot be told from the rest of a variable may be that of any file. */
static bool file_may_name_ext_dirs(const char *start)
{
	_cleanup_free_ char *path = strndup(start, strcspn(start, " \t\n\"'"));
	_cleanup_free_ char *text = NULL;
	struct stat status;
	size_t size = 0;
	FILE *file;
	bool named;

	if (!path || stat(path, &status) < 0)
		return true;
	file = S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	named = file && getdelim(&text, &size, '\0', file) > 0 && strstr(text, EXT_OPTION);
	if (file)
		fclose(file);
	return named;
}

static bool may_name_ext_dirs(const char *text)
{
	const char *file = strstr(text, OPTIONS_FILE_OPTION);

	return strstr(text, EXT_OPTION) ||
	       (file && file_may_name_ext_dirs(file + strlen(OPTIONS_FILE_OPTION)));
}

/* A program that embeds a JVM may pass hooks along with its options, and has no main class. */
static bool is_from_launcher(const struct vm_arguments *arguments)
{
	for (jint i = 0; i < arguments->count; i++)
		if (arguments->options[i].extra)
			return false;
	return has_option(arguments, names_launcher);
}

static void show_messages(const struct items *reply)
{
	const char *verbose = getenv("JVMDB_CDS_VERBOSE");

	ITEMS_EACH (line, reply, ITEM_MESSAGE)
		fprintf(stderr, "%s\n", line);
	if (reply->size == 0 && verbose && *verbose && strcmp(verbose, "0") != 0)
		fputs("jvmdb: no archive: jvmdb has not answered in time\n", stderr);
}

/* java refuses -Djava.ext.dirs, so only for that is the answer worth a long wait. */
static void ask(const struct vm_arguments *given, struct items *options, struct items *reply)
{
	bool needs_options = has_option(given, may_name_ext_dirs);
	struct items request = { 0 };

	if (!exchange && needs_options)
		start_helper();
	if (!exchange)
		return;
	for (jint i = 0; i < given->count; i++)
		items_add(&request, ITEM_OPTION, "%s", given->options[i].text);
	exchange_send(exchange, &request);
	if (needs_options)
		*options = exchange_await_options(exchange);
	*reply = exchange_await_reply(exchange);
	show_messages(reply);
	if (real.can_restart && jars_bind(real.home, reply))
		return;
	*reply = (struct items){ 0 };
	for (int fd = HELD_ARCHIVE; fd < HELD_END; fd++)
		held_close(fd);
}

static jint create_with(function_table **vm, function_table **env, struct vm_arguments arguments,
			const struct items *options, const struct items *reply)
{
	__typeof__(JNI_CreateJavaVM) *create = REAL(JNI_CreateJavaVM);
	char *variables[MAX_VARIABLES + 1] = { 0 };
	char *text = NULL;
	jint result;

	if (!edit_options(options, reply, &arguments))
		return JNI_ERR;
	for (size_t i = 0; i < MAX_VARIABLES && (text = items_next(options, ITEM_VARIABLE, text));
	     i++)
		variables[i] = text;

	exchange_variables(variables);
	jars_guard_archive(real.library, true);
	result = create(vm, env, &arguments);
	jars_guard_archive(real.library, false);
	exchange_variables(variables);
	free(arguments.options);
	return result;
}

jint JNI_CreateJavaVM(function_table **vm, function_table **env, struct vm_arguments *given)
{
	__typeof__(JNI_CreateJavaVM) *create = REAL(JNI_CreateJavaVM);
	/* They outlive this call. */
	static struct items options, reply;
	static bool asked;
	struct restart_state before;
	jint result;

	if (!create)
		return JNI_ERR;
	if (asked || is_privileged() || !is_from_launcher(given)) {
		exchange_end(TAKE_PTR(exchange));
		return create(vm, env, given);
	}
	asked = true;
	ask(given, &options, &reply);
	before = restart_prepare();
	result = create_with(vm, env, *given, &options, &reply);
	exchange_end(TAKE_PTR(exchange));
	if (real.restarted)
		restart_finish();
	if (result != JNI_OK)
		return result;

	restore_options(real.library, &reply);
	if (!jars_archive_was_withheld()) {
		restore_class_loader(*vm, *env, &reply);
		if (!jars_are_unchanged(&reply))
			restart_java(&before);
	}
	watch_run(&installation, real.library, &reply);
	return JNI_OK;
}

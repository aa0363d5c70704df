/* The agent's entry point: -agentpath:libjvmdb-agent.so=path=P */
#include "agent/class-path.h"
#include "agent/natives.h"
#include "agent/prepend.h"
#include "agent/siblings.h"
#include "base/escape.h"
#include "base/text.h"

#define PATH_OPTION "path="

static void print_message(void *data, enum log_level level, const char *message)
{
	(void)data;
	flockfile(stderr);
	fputs(level == LEVEL_WARNING ? "jvmdb: warning: " : "jvmdb: ", stderr);
	print_text(stderr, message);
	fputc('\n', stderr);
	funlockfile(stderr);
}

static const struct context ctx = { .log = print_message };

/* One for the JVM, however often its command line names the agent. */
static struct lookup lookup;
static jvmtiEnv *tool;

static void JNICALL start(jvmtiEnv *jvmti, JNIEnv *env, jthread thread)
{
	const char *missing;

	(void)thread;
	if ((*env)->EnsureLocalCapacity(env, 64) < 0)
		return;

	missing = class_path_install(jvmti, env, &lookup);
	if (missing && !prepend_jars(jvmti, env, &lookup)) {
		/* The program would otherwise run with other classes than it was given. */
		log_message(
			&ctx, LEVEL_ERROR,
			"the ext jars cannot be put before this JVM's class path; name them with -cp");
		_exit(EXIT_FAILURE);
	}
	if (missing)
		log_warning(
			&ctx,
			"this JVM lacks the private name %s; all ext jars are put at the front of the class path instead",
			missing);

	missing = natives_install(jvmti, env, &lookup);
	if (missing)
		log_warning(&ctx,
			    "this JVM lacks the private name %s; native libraries load only"
			    " through System.loadLibrary",
			    missing);
	else
		(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE,
						   NULL);
}

static int attach(JavaVM *vm)
{
	const jvmtiEventCallbacks callbacks = {
		.VMInit = start,
		.ClassPrepare = natives_prepare_class,
		.NativeMethodBind = siblings_bind_method,
	};
	jint version = 0;

	if ((*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_1_2) != JNI_OK)
		return log_error(&ctx, -ENOTSUP, "this JVM has no JVMTI");
	(*tool)->GetVersionNumber(tool, &version);
	lookup_init(&lookup, &ctx,
		    (unsigned)(version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR);
	(*tool)->SetEventCallbacks(tool, &callbacks, sizeof(callbacks));
	(*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
	siblings_install(tool, &lookup);
	return 0;
}

/* Lets System.loadLibrary() search the directories from FIRST on. */
static int extend_library_path(size_t first)
{
	_cleanup_buffer_ struct buffer path = { 0 };
	TOOL_MEMORY(old, tool);

	(*tool)->GetSystemProperty(tool, "java.library.path", &old.text);
	buffer_printf(&path, "%s", old.text ? old.text : "");
	for (size_t i = first; i < lookup.directories.count; i++)
		if (!strchr(lookup.directories.items[i], ':'))
			buffer_printf(&path, "%s%s", path.size > 0 ? ":" : "",
				      lookup.directories.items[i]);
	if (!path.failed)
		(*tool)->SetSystemProperty(tool, "java.library.path", buffer_text(&path));
	return buffer_status(&path);
}

static int load(JavaVM *vm, const char *options)
{
	size_t first = lookup.directories.count;
	int r;

	if (options[0] && !starts_with(options, PATH_OPTION))
		return log_error(&ctx, -EINVAL, "the agent takes " PATH_OPTION "DIR:..., not '%s'",
				 options);
	r = tool ? 0 : attach(vm);
	if (r < 0)
		return r;
	r = lookup_add(&lookup, options[0] ? options + strlen(PATH_OPTION) : NULL);
	return r < 0 ? r : extend_library_path(first);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
	(void)reserved;
	return load(vm, options ? options : "") < 0 ? JNI_ERR : JNI_OK;
}

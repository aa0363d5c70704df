#include "launch/helper.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/background.h"
#include "base/escape.h"
#include "base/text.h"
#include "cds/queue/report.h"
#include "java/vm-options.h"
#include "launch/cds.h"
#include "launch/ext.h"

enum {
	/* A report may have to read the jars again, or wait for others to write. */
	REPORT_SECONDS = 60
};

struct helper {
	struct reply reply;
	struct strings request;
	bool silent;
};

static void helper_release(struct helper *helper)
{
	buffer_release(&helper->reply.items);
	strings_release(&helper->request);
}

/* Adds the texts of the request's items. */
static int read_request(struct strings *texts)
{
	_cleanup_buffer_ struct buffer pending = { 0 };
	uint8_t block[1 << 14];
	size_t done = 0;
	ssize_t got;

	while (!pending.failed && (got = read(STDIN_FILENO, block, sizeof(block))) > 0) {
		buffer_append(&pending, (struct span){ block, (size_t)got });
		while (span_contains(span_slice(buffer_span(&pending), done, pending.size), '\0')) {
			const char *item = buffer_text(&pending) + done;

			if (item[0] == ITEM_END || !item[0])
				return 0;
			if (strings_add(texts, item + 1) < 0)
				return -ENOMEM;
			done += strlen(item) + 1;
		}
	}
	return pending.failed ? -ENOMEM : -EPIPE;
}

/* The library prints it, so the helper never has the program's standard error. */
static void add_message(void *data, enum log_level level, const char *message)
{
	struct helper *helper = data;
	_cleanup_free_ char *line = NULL;
	size_t size;
	FILE *stream = helper->silent || level == LEVEL_INFO ? NULL : open_memstream(&line, &size);

	if (!stream)
		return;
	fputs(level == LEVEL_WARNING ? "jvmdb: warning: " : "jvmdb: ", stream);
	print_text(stream, message);
	if (fclose(stream) == 0)
		reply_add(&helper->reply.items, ITEM_MESSAGE, line);
}

/* HotSpot reads the variable by itself, and would refuse the option there too. */
static int take_from_variable(const char *name, char **path, struct buffer *reply)
{
	_cleanup_strings_ struct strings options = { 0 };
	_cleanup_buffer_ struct buffer value = { 0 };
	_cleanup_free_ char *assignment = NULL;
	_cleanup_free_ char *found = NULL;
	struct cause cause;
	int r = vm_options_of_variable(name, &options, &cause);

	if (r >= 0)
		r = ext_take(&options, &found);
	if (r < 0 || !found)
		return r == -ENOMEM ? r : 0;

	for (size_t i = 0; i < options.count; i++)
		vm_options_quote(&value, options.items[i]);
	assignment = text_format("%s=%s", name, buffer_text(&value));
	if (!assignment || value.failed)
		return -ENOMEM;
	reply_add(reply, ITEM_VARIABLE, assignment);
	free(*path);
	*path = TAKE_PTR(found);
	return 0;
}

/* Sets *PATH to the value of -Djava.ext.dirs that counts, if any source has the option. */
static int take_ext_dirs(struct strings *options, char **path, struct buffer *reply)
{
	if (take_from_variable(FIRST_VARIABLE, path, reply) < 0 || ext_take(options, path) < 0)
		return -ENOMEM;
	return take_from_variable(LAST_VARIABLE, path, reply);
}

/* The options go ahead of all that concerns a cache, since java cannot start without them. */
static int serve_ext_dirs(const struct context *ctx, struct helper *helper, const char *path,
			  struct java_command *command, struct ext_jars *ext)
{
	int r = *path ? ext_apply(ctx, path, command, &helper->request, ext) : 0;

	if (r < 0)
		return r;
	reply_add_all(&helper->reply.items, ITEM_OPTION, &helper->request);
	reply_add(&helper->reply.items, ITEM_END_OF_OPTIONS, "");
	reply_send(&helper->reply);
	return 0;
}

/* WHY_NO_JDK says why LAUNCH has none, if so. */
static int decide(const struct context *ctx, struct helper *helper, struct cds_launch launch,
		  const struct cause *why_no_jdk)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_ext_jars_ struct ext_jars ext = { 0 };
	_cleanup_free_ char *ext_dirs = NULL;
	struct cause cause;
	int parsed, r;

	if (take_ext_dirs(&helper->request, &ext_dirs, &helper->reply.items) < 0)
		return -ENOMEM;
	parsed = java_command_of_vm(&helper->request, &command, &cause);
	if (parsed == -ENOMEM)
		return parsed;
	launch.command = &command;
	launch.ext = ext_dirs && *ext_dirs ? &ext : NULL;
	r = ext_dirs ? serve_ext_dirs(ctx, helper, ext_dirs, &command, &ext) : 0;
	if (r < 0)
		return r;
	if (parsed >= 0 && command.main)
		parsed = java_command_anchor(&command, &cause);
	/* From here on it may outlast the program, whose directory it must not keep busy. */
	if (chdir("/") < 0)
		return last_error();

	if (parsed < 0 || !launch.jdk->home)
		cds_decline(ctx, &launch, parsed < 0 ? cause.text : why_no_jdk->text);
	else if (launch.ext && !ext.agent_option)
		cds_decline(ctx, &launch, "an archive could hide a class of java.ext.dirs");
	else
		cds_apply(ctx, &launch);
	return 0;
}

static int serve_start(struct helper *helper, const char *home, struct cds_launch launch)
{
	const struct context ctx = { .log = add_message, .data = helper };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	struct cause why_no_jdk = { "out of memory" };
	int r;

	launch.jdk = &jdk;
	launch.reply = &helper->reply;
	/* A guest says nothing unless it is asked to. */
	helper->silent = launch.guest && !cds_is_verbose();
	/* The launcher is still loading its JVM. */
	jdk_open_home(home, &jdk, &why_no_jdk);
	r = read_request(&helper->request);
	alarm(STUCK_SECONDS);
	return r < 0 ? r : decide(&ctx, helper, launch, &why_no_jdk);
}

static int serve_report(struct helper *helper)
{
	_cleanup_dump_job_ struct dump_job job = { 0 };
	_cleanup_cache_ struct cache cache = { 0 };
	uint64_t limit = CACHE_DEFAULT_LIMIT;
	struct cause cause;
	int r = chdir("/") < 0 ? last_error() : read_request(&helper->request);

	alarm(STUCK_SECONDS);
	if (r >= 0)
		r = dump_job_read(&job, &helper->request);
	if (r >= 0)
		r = cache_read_limit(&limit, &cause);
	/* A cache that was removed meanwhile stays so. */
	if (r >= 0)
		r = cache_open(&cache, CACHE_USER, CACHE_WRITE, limit, &cause);
	if (r < 0 || !cache_has_room(&cache))
		return r;
	/* After reply_at_work() the run may end, and the first process then adopts this one. */
	job.report.is_first_process = getppid() == 1;
	cache_enter(&cache);
	/* On a slow disk, the helper of a short run's own start is still writing. */
	if (job.report.recorded)
		reply_at_work();
	cache_lock_writing(&cache);
	alarm(REPORT_SECONDS);
	reply_at_work();
	return report_take(&cache, &job);
}

/* It has what the program had: descriptors that others wait on, signals, and a process group. */
static int let_go(bool is_report)
{
	const struct rlimit no_core = { 0, 0 };
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(HELD_DIRECTORY, &names);

	for (size_t i = 0; i < names.count; i++) {
		long fd = strtol(names.items[i], NULL, 10);

		if (fd > LIFELINE && (!is_report || fd < HELD_LOG || fd >= HELD_END))
			close((int)fd);
	}
	fcntl(LIFELINE, F_SETFD, FD_CLOEXEC);
	signals_reset();
	signal(SIGPIPE, SIG_IGN);
	setrlimit(RLIMIT_CORE, &no_core);
	if (is_report)
		setsid();
	else
		setpgid(0, 0);
	return r;
}

int launch_helper(const struct strings *arguments, exclusions_reader *read_exclusions)
{
	_cleanup_(helper_release) struct helper helper = { 0 };
	const char *role;
	int r;

	/* A library of another release gets no reply, and java then starts as it is. */
	if (arguments->count != ARGUMENT_COUNT ||
	    !streq(arguments->items[ARGUMENT_VERSION], PROTOCOL_VERSION))
		return 0;
	role = arguments->items[ARGUMENT_ROLE];
	r = let_go(streq(role, ROLE_REPORT));
	if (r < 0)
		return r;
	if (streq(role, ROLE_REPORT))
		return serve_report(&helper);
	r = serve_start(&helper, arguments->items[ARGUMENT_HOME],
			(struct cds_launch){ .read_exclusions = read_exclusions,
					     .guest = streq(role, ROLE_GUEST) });
	if (r >= 0)
		reply_finish(&helper.reply);
	return r;
}

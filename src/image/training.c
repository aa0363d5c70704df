#include "image/training.h"

#include <poll.h>
#include <sys/mman.h>

#include "base/output.h"
#include "base/path.h"
#include "base/server.h"
#include "base/text.h"
#include "cds/dump/recording.h"
#include "format/classlist.h"
#include "image/lacks/user-home.h"
#include "image/runtime.h"
#include "image/shadow.h"

/* A pipe whose writer has gone becomes a file, which each run can read from the start. */
static int keep_input(void)
{
	struct pollfd input = { STDIN_FILENO, .events = POLLIN };
	_cleanup_close_ int file = -1;
	struct output output = { 0 };
	uint8_t bytes[4096];

	if (poll(&input, 1, 0) < 1 || input.revents != (POLLIN | POLLHUP) || isatty(STDIN_FILENO))
		return 0;
	output.fd = file = memfd_create("input", MFD_CLOEXEC);
	if (file < 0)
		return last_error();
	for (ssize_t size; (size = read(STDIN_FILENO, bytes, sizeof(bytes))) > 0;)
		output_write(&output, (struct span){ bytes, (size_t)size });
	if (output_flush(&output) < 0)
		return output.error;
	return lseek(file, 0, SEEK_SET) < 0 || dup2(file, STDIN_FILENO) < 0 ? last_error() : 0;
}

/* HotSpot aborts when it crashes, and no program exits so by choice. */
static int judge_status(const struct training_request *request, int status, struct cause *cause)
{
	bool is_crash =
		status == 128 + SIGABRT || status == 128 + SIGSEGV || status == 128 + SIGKILL;

	if (status == 0 || (request->any_status && !is_crash))
		return 0;
	return cause_set(cause, TRAINING_FAILED, "the training run exited with %d%s", status,
			 is_crash ? ", which is a crash"
				  : "; pass --any-status if that is as it should be");
}

static int run_server(const struct training_request *request, struct process java,
		      struct cause *cause)
{
	_cleanup_strings_ struct strings client = { 0 };
	struct server_outcome outcome;
	int r;

	if (strings_add_split(&client, "/bin/sh -c", ' ') < 0 ||
	    strings_add(&client, request->client) < 0)
		return -ENOMEM;
	java.time_limit = request->time_limit;
	r = server_run(&java, client.items, &outcome);
	if (r == -ETIME)
		return cause_set(
			cause, TRAINING_FAILED,
			"the training run was stopped after %u seconds, %s; raise --train-time",
			request->time_limit,
			outcome.client == 0 ? "since the server did not end on SIGTERM"
					    : "before the command of --train-with had ended");
	if (r >= 0)
		r = judge_status(request, outcome.server, cause);
	if (r < 0 || outcome.client == 0)
		return r;
	return outcome.client == NOT_STARTED
		       ? cause_set(cause, TRAINING_FAILED,
				   "the server exited with %d before the command of --train-with",
				   outcome.server)
		       : cause_set(cause, TRAINING_FAILED,
				   "the command of --train-with exited with %d", outcome.client);
}

static int run_words(const struct training_request *request, struct process java,
		     struct cause *cause)
{
	int r;

	if (request->client)
		return run_server(request, java, cause);
	java.is_interruptible = true;
	r = process_run(&java);
	return r < 0 ? r : judge_status(request, r, cause);
}

/* An OCI image has these, so a java that the program starts is its own. */
static int name_jdk(const char *home, struct strings *environment)
{
	const char *others = getenv("PATH");
	_cleanup_free_ char *path =
		text_format("PATH=%s/bin:%s", home, others ? others : "/usr/bin:/bin");
	_cleanup_free_ char *variable = text_format("JAVA_HOME=%s", home);

	return !path || !variable || environment_set(environment, path) < 0
		       ? -ENOMEM
		       : environment_set(environment, variable);
}

static int run_traced(const struct image_request *request, const struct program *program,
		      const struct training_run *run, const char *user_home, char *const *argv,
		      struct cause *cause)
{
	const struct context *ctx = program->files.ctx;
	_cleanup_trace_ struct trace trace = TRACE_CLOSED;
	int r = trace_open(ctx, &trace);
	int outcome;

	if (r >= 0 && request->oci)
		r = name_jdk(run->jdk->home, &trace.environment);
	if (r >= 0 && user_home)
		r = user_home_make(&program->files, run->top, user_home, &trace.environment);
	if (r < 0)
		return r;
	outcome =
		run_words(&request->training,
			  (struct process){ argv, .environment = trace.environment.items }, cause);
	if (outcome < 0 && outcome != TRAINING_FAILED && outcome != -EINTR)
		return log_errno(ctx, outcome, argv[0]);
	r = trace_read(ctx, &trace);
	run_files_mark(program, &trace);
	if (outcome == -EINTR)
		return log_error(ctx, outcome, "the training run was interrupted");
	/* A lack may be why the run has failed, so it is told in place of that. */
	if (r >= 0 && run->uses)
		r = run_files_check(request, program, &trace,
				    (struct run_site){ run->top, run->jdk->home, user_home },
				    run->uses);
	return r < 0 ? r : outcome;
}

int training_run(const struct image_request *request, const struct program *program,
		 const struct training_run *run, struct cause *cause)
{
	_cleanup_strings_ struct strings argv = { 0 };
	_cleanup_free_ char *user_home = request->oci ? text_format("%s-home", run->top) : NULL;
	off_t start;
	int r = keep_input();

	if (r < 0)
		return log_errno(program->files.ctx, r, "standard input");
	if (jdk_java_words(run->jdk, &argv) < 0 ||
	    strings_add(&argv, quiet_option(run->jdk->feature)) < 0 ||
	    strings_add_all(&argv, run->recording) < 0 ||
	    (request->oci &&
	     (!user_home || strings_take(&argv, text_format("-Duser.home=%s", user_home)) < 0)) ||
	    program_options(program, run->top, &argv) < 0 ||
	    strings_add_all(&argv, request->training.options) < 0 ||
	    program_main_words(program, run->top, run->class_path, &argv) < 0 ||
	    strings_add_all(&argv, &request->command->arguments) < 0)
		return -ENOMEM;
	start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	r = run_traced(request, program, run, user_home, argv.items, cause);
	if (start >= 0)
		lseek(STDIN_FILENO, start, SEEK_SET);
	return r;
}

static int add_modules(const struct jdk_modules *jdk, const struct strings *lines,
		       struct strings *modules)
{
	for (size_t i = 0; i < lines->count; i++) {
		struct span line = span_of(lines->items[i]);
		const struct jdk_package *package = jdk_package_of(jdk, span_split(&line, ' '));

		if (package && line.size == 0 && !strings_contain(modules, package->module) &&
		    strings_add(modules, package->module) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* The launcher of a tool names its main class as MODULE/CLASS. */
static int add_tool(const struct jdk_modules *jdk, const char *home, const char *place,
		    struct strings *modules)
{
	_cleanup_free_ char *path = path_join(home, place);
	_cleanup_mapping_ struct mapping tool = { 0 };
	int r = path ? 0 : -ENOMEM;

	if (r < 0 || !path_within(place, "bin") || mapping_open(path, &tool) < 0)
		return r;
	for (size_t i = 0; r >= 0 && i < jdk->image.modules.count; i++) {
		const char *module = jdk->image.modules.items[i].name;
		_cleanup_free_ char *start = text_format("%s/", module);

		r = !start                        ? -ENOMEM
		    : span_has(tool.bytes, start) ? strings_add(modules, module)
						  : 0;
	}
	return r;
}

static int record(const struct image_request *request, const struct program *program,
		  struct training_run run, struct recorded *recorded, struct cause *cause)
{
	_cleanup_recording_ struct recording recording = { text_format("%s.list", run.top),
							   text_format("%s.log", run.top) };
	_cleanup_strings_ struct strings options = { 0 };
	const struct app app = { .jdk = run.jdk };
	int r;

	if (!recording.list || !recording.log || recording_options(&recording, &app, &options) < 0)
		return -ENOMEM;
	run.recording = &options;
	r = training_run(request, program, &run, cause);
	if (r < 0)
		return r;
	r = recording_read(&recording, &app, recorded);
	return r < 0 ? log_errno(program->files.ctx, r, "the training run's class list") : 0;
}

/* What goes into the runtime is not in the JDK itself, so such a program gets a whole one linked.
 */
static int copy_jdk(const struct image_request *request, const struct program *program,
		    const struct jdk_modules *jdk, const char *top, struct jdk *whole)
{
	const struct context *ctx = program->files.ctx;
	bool is_linked = runtime_has_additions(program);
	_cleanup_free_ char *home = text_format("%s%s", top, is_linked ? "" : "-jdk");
	struct cause cause;
	int r;

	if (!home)
		return -ENOMEM;
	r = is_linked ? runtime_add_whole(request, program, jdk, home)
		      : shadow_jdk(ctx, request->jdk->home, home);
	if (r >= 0 && is_linked)
		r = shadow_settings(ctx, request->jdk->home, home);
	if (r < 0)
		return r;
	r = jdk_open_home(home, whole, &cause);
	return r < 0 ? log_cause(ctx, r, home, &cause) : 0;
}

int training_learn(const struct image_request *request, const struct program *program,
		   const struct jdk_modules *jdk, struct training *training, struct cause *cause)
{
	_cleanup_recorded_ struct recorded recorded = { 0 };
	_cleanup_buffer_ struct buffer list = { 0 };
	_cleanup_free_ char *top = NULL;
	int r = program_copy(program, "training", &top);

	if (r >= 0)
		r = copy_jdk(request, program, jdk, top, &training->whole);
	if (r >= 0)
		r = record(request, program,
			   (struct training_run){ &training->whole, top, .uses = &training->uses },
			   &recorded, cause);
	for (size_t i = 0; r >= 0 && i < training->uses.jdk.count; i++)
		r = add_tool(jdk, request->jdk->home, training->uses.jdk.items[i],
			     &training->modules);
	if (r < 0)
		return r;
	/* The image's classes are stripped, so their constants have other numbers. */
	classlist_join(&recorded.lines, &list);
	classlist_filter(buffer_span(&list), ~(unsigned)CLASSLIST_CONSTANTS, &training->classes);
	return list.failed || training->classes.failed
		       ? -ENOMEM
		       : add_modules(jdk, &recorded.lines, &training->modules);
}

int training_repeat(const struct image_request *request, const struct program *program,
		    const struct training *training, struct cause *cause)
{
	_cleanup_free_ char *top = NULL;
	int r = program_copy(program, "again", &top);

	return r < 0 ? r
		     : training_run(request, program,
				    &(struct training_run){ &training->whole, top,
							    .recording = &(struct strings){ 0 } },
				    cause);
}

void training_release(struct training *training)
{
	jdk_close(&training->whole);
	buffer_release(&training->classes);
	strings_release(&training->modules);
	strings_release(&training->uses.system);
	strings_release(&training->uses.jdk);
}

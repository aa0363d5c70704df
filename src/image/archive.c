#include "image/archive.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "cds/dump/dump.h"
#include "cds/dump/train.h"
#include "image/launcher/settings.h"
#include "linkage/class-list.h"

#define WAY_OUT "; pass --no-archive to do without one"

enum {
	VERIFY_TIME_LIMIT = 120
};

struct image_dump {
	const struct context *ctx;
	const char *top;
	struct jdk runtime;
	struct java_command command;
	struct app app;
	struct lock lock;
	struct dump_directory dir;
	struct buffer list;
	struct cds_archive archive;
};

static void image_dump_release(struct image_dump *dump)
{
	cds_archive_release(&dump->archive);
	buffer_release(&dump->list);
	dump_directory_close(&dump->dir);
	lock_release(&dump->lock);
	app_close(&dump->app);
	java_command_release(&dump->command);
	jdk_close(&dump->runtime);
}

static int open_app(struct image_dump *dump, const struct image_request *request,
		    const struct program *program)
{
	_cleanup_strings_ struct strings words = { 0 };
	const struct closure *closure = &dump->app.closure;
	struct cause cause;
	int r;

	if (program_words(program, dump->top, &words) < 0 ||
	    strings_add_all(&words, &request->command->arguments) < 0)
		return -ENOMEM;
	r = jdk_open_home(dump->top, &dump->runtime, &cause);
	if (r >= 0)
		r = java_command_parse(&words, &dump->command, &cause);
	/* This machine's environment is not the image's. */
	strings_release(&dump->command.inherited);
	if (r >= 0)
		r = app_open_exact(&dump->app, &dump->runtime, &dump->command,
				   &(struct exact_options){ .for_run = true }, &cause);
	if (r < 0)
		return r == -ENOMEM ? r
				    : log_error(dump->ctx, r, "no archive can be made: %s" WAY_OUT,
						cause.text);

	if (dump->app.module_path)
		log_warning(dump->ctx, "with a module path, only the JDK's classes are archived");
	else if (closure_misses_classes(closure))
		log_warning(dump->ctx, "%s %s, so its classes are not archived%s",
			    path_within(closure->stop, dump->top)
				    ? closure->stop + strlen(dump->top) + 1
				    : closure->stop,
			    closure->why_stop,
			    closure->dropped ? ", nor those of the jars after it" : "");
	return 0;
}

static int list_classes(struct image_dump *dump, const struct image_request *request)
{
	int r;

	if (request->train)
		return train_list(&dump->dir, request->any_status, &dump->list);
	/* The main class may be in a directory or a module, and the JDK's usual classes are then
	 * all. */
	r = class_list_of_app(&silent_context, &dump->app, &dump->list);
	return r == -ENOMEM ? r : 0;
}

/* Has it name its jars as the launcher will make them reachable. */
static int pin(struct image_dump *dump)
{
	_cleanup_buffer_ struct buffer dumped = dump->archive.bytes;
	_cleanup_jsa_ struct jsa jsa = { 0 };
	const struct bind_options options = { .any_mtime = true, dump->top, PINNED_TOP };
	struct cause cause;
	int r;

	dump->archive.bytes = (struct buffer){ 0 };
	r = jsa_open(&jsa, buffer_span(&dumped), &cause);
	if (r >= 0)
		r = bind_archive(&jsa, &dump->app, options, &dump->archive, &cause);
	return r >= 0 || r == -ENOMEM
		       ? r
		       : log_error(dump->ctx, r, "this JDK's archives cannot be moved: %s" WAY_OUT,
				   cause.text);
}

static int save(const struct image_dump *dump, struct settings *settings)
{
	int r = tree_write(dump->lock.target, 0644, buffer_span(&dump->archive.bytes));

	if (r < 0)
		return log_errno(dump->ctx, r, dump->lock.target);
	for (size_t i = 0; r >= 0 && i < dump->app.closure.jars.count; i++)
		r = settings_add_jar(dump->ctx, settings, dump->app.closure.jars.items[i].path);
	if (r >= 0)
		r = strings_take(&settings->archive,
				 archive_option(JSA_STATIC, PINNED_TOP "/" ARCHIVE_PATH));
	return r < 0 ? r : strings_add(&settings->archive, app_quiet_option(&dump->app));
}

int image_archive_dump(const struct image_request *request, const struct program *program,
		       struct settings *settings)
{
	_cleanup_(image_dump_release) struct image_dump dump = { program->jars.ctx,
								 .top = program->jars.top };
	_cleanup_free_ char *path = path_join(dump.top, ARCHIVE_PATH);
	int r = path ? open_app(&dump, request, program) : -ENOMEM;

	if (r < 0)
		return r;
	r = lock_acquire(dump.ctx, path, &dump.lock);
	if (r < 0)
		return r;
	r = dump_directory_open(dump.ctx, &dump.app, &dump.lock, &dump.dir);
	if (r < 0)
		return r;
	r = list_classes(&dump, request);
	if (r < 0)
		return r;
	/* JDK 17 leaves addresses of its own process in an archive. */
	process_fix_addresses(true);
	r = dump_from_list(&dump.dir, JSA_STATIC, buffer_span(&dump.list), FOR_JAVA_ANY_MTIME,
			   &dump.archive);
	process_fix_addresses(false);
	if (r < 0)
		return r;
	r = pin(&dump);
	return r < 0 ? r : save(&dump, settings);
}

int image_archive_verify(const struct program *program, const struct settings *settings,
			 const char *top, const char *launcher)
{
	/* With the first of these, java does not start unless it can use the archive. */
	static const char *const checks[] = { "-Xshare:on",
					      "-XX:+VerifySharedSpaces",
					      "-XX:+PrintCommandLineFlags",
					      "-XX:-UsePerfData",
					      "--dry-run",
					      NULL };
	_cleanup_strings_ struct strings environment = { 0 };
	_cleanup_buffer_ struct buffer said = { 0 };
	_cleanup_free_ char *path = path_join(top, launcher);
	struct cause cause;
	int r = path && java_clean_environment(&environment) >= 0
			? settings_write(settings, program, checks, top)
			: -ENOMEM;

	if (r < 0)
		return r;
	r = process_run(&(struct process){ (char *[]){ path, NULL }, environment.items, &said,
					   .time_limit = VERIFY_TIME_LIMIT });
	if (r < 0)
		cause_errno(&cause, r);
	else if (r > 0)
		r = java_quote_failure(r, buffer_span(&said), &cause);
	else if (!span_has(buffer_span(&said), ARCHIVE_PATH))
		r = cause_set(
			&cause, -ENOTSUP,
			"the launcher cannot use the archive without /proc and a free descriptor %d",
			PINNED_DESCRIPTOR);
	return r < 0 ? log_cause(program->jars.ctx, r, "the new image does not start", &cause) : 0;
}

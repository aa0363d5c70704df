#include "launch/cds.h"

#include <sys/time.h>

#include "base/path.h"
#include "cds/cache/memo.h"
#include "cds/queue/live.h"
#include "launch/choose.h"
#include "launch/identify.h"

/* CTX gets a limit that is not understood. A dump would outlast the package manager's work. */
static void open_user_cache(const struct context *ctx, struct run *run)
{
	uint64_t limit = CACHE_DEFAULT_LIMIT;
	struct cause cause;

	if (run->launch->guest && getenv("DPKG_MAINTSCRIPT_PACKAGE"))
		return;
	if (cache_read_limit(&limit, &cause) < 0) {
		log_warning(ctx, "JVMDB_CDS_LIMIT: %s; no archive is made", cause.text);
		limit = 0;
	}
	if (cache_open(&run->user, CACHE_USER, CACHE_CREATE, limit, &cause) < 0)
		log_info(&run->ctx, "%s", cause.text);
	cache_enter(&run->user);
	run->has_room = cache_has_room(&run->user);
}

/* The JVM has its reply first, so that it never waits for a write. */
static void finish(struct run *run)
{
	if (run->notes.list.count > 0 || run->log >= 0)
		run_name(run);
	if (run->launch->reply)
		reply_finish(run->launch->reply);
	if (run->is_late && run->has_room)
		identify_settled_jars(run);
	/* Notes are not worth a long wait behind a writer that is stuck, as jars that were read
	 * are. */
	setitimer(ITIMER_REAL,
		  &(struct itimerval){ .it_value = { run->is_late ? STUCK_SECONDS : 0,
						     1000L * PATIENCE_MILLISECONDS } },
		  NULL);
	if (run->has_room)
		cache_lock_writing(&run->user);
	alarm(STUCK_SECONDS);
	store_note_use(&run->ctx, &run->found);
	if (!run->has_room)
		return;
	if (run->log >= 0)
		live_recording_note(&run->user, run->key, run_name(run), run->log);
	notes_write(&run->notes, &run->user, run->name ? run->name : "",
		    run->launch->guest && !run->is_excluded);
	if (run->app.class_path && (!run->is_first || run->is_late))
		memo_save(&run->ctx, &run->user, run->app.class_path, &run->memo);
}

/* Some of its names are known only once it is identified. */
static int check_program(struct run *run, struct cause *cause)
{
	const struct exclusions *exclusions = &run->exclusions;
	const struct java_command *command = run->launch->command;
	const struct closure *closure = &run->app.closure;
	bool is_jar = command->kind == MAIN_JAR;
	const char *words[] = {
		exclusions->programs.count > 0 ? run_name(run) : NULL,
		command->main,
		run->app.main_class,
		is_jar ? path_name(command->main) : NULL,
		is_jar && closure->jars.count > 0 ? closure->jars.items[0].real : NULL,
	};
	int r = 0;

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(words); i++)
		r = exclusions_check_program(exclusions, words[i], cause);
	run->is_excluded = r < 0;
	return r;
}

void cds_decline(const struct context *ctx, const struct cds_launch *launch, const char *why)
{
	_cleanup_run_ struct run run = run_of(ctx, launch);
	struct cause cause;

	if (cds_mode() < 0)
		return;
	if (launch->command && launch->command->main &&
	    caller_check(launch->read_exclusions, &run.exclusions, &cause) >= 0)
		open_user_cache(&silent_context, &run);
	run_explain(&run, "no archive", why);
	if (run.user.directory)
		finish(&run);
}

void cds_apply(const struct context *ctx, const struct cds_launch *launch)
{
	_cleanup_run_ struct run run = run_of(ctx, launch);
	struct cause cause = { "out of memory" };

	if (launch->command->kind == MAIN_NONE && cds_mode() != MODE_UNKNOWN) {
		cds_decline(ctx, launch, "the command runs no program");
		return;
	}
	if (caller_check(launch->read_exclusions, &run.exclusions, &cause) < 0) {
		if (cds_mode() == MODE_UNKNOWN)
			log_warning(ctx, "%s; no archive is used", cause.text);
		else if (cds_mode() != MODE_OFF)
			log_info(&run.ctx, "no archive: %s", cause.text);
		return;
	}
	open_user_cache(ctx, &run);
	if (cache_open(&run.system, CACHE_SYSTEM, CACHE_WRITE, CACHE_DEFAULT_LIMIT, &cause) ==
	    -EPERM)
		log_info(&run.ctx, "%s", cause.text);
	if (!run.user.directory && !run.system.directory)
		return;

	if (check_program(&run, &cause) < 0 || identify_run(&run, &cause) < 0 ||
	    check_program(&run, &cause) < 0 || choose_archive(&run, &cause) < 0)
		run_explain(&run, "no archive", cause.text);
	finish(&run);
}

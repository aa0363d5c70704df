#include "launch/cds.h"

#include <inttypes.h>
#include <time.h>

#include "base/background.h"
#include "base/path.h"
#include "base/text.h"
#include "cds/base-archive.h"
#include "cds/cache/memo.h"
#include "cds/cache/sightings.h"
#include "cds/name.h"
#include "cds/queue/live.h"
#include "cds/queue/outcome.h"
#include "cds/queue/pending.h"
#include "launch/archive.h"
#include "launch/notes.h"
#include "launch/record.h"

enum {
	/* In bytes of jars. A helper that is late with fewer than the first has met a busy machine.
	 */
	MUCH_TO_READ = 1 << 25,
	TOO_MUCH_TO_READ = 1 << 30,
	READING_SECONDS = 600,
	/* A recording ends at this size, or at this share of the cache's limit. */
	RECORDING_MAX_SIZE = 16 << 20,
	RECORDING_SHARE = 4,
};

struct run {
	struct context ctx;
	const struct cds_launch *launch;
	struct timespec start;
	struct exclusions exclusions;
	char *name;
	struct jar_memo memo;
	uint64_t read; /* bytes of jars that the memo did not have */
	struct app app;
	bool has_base;
	struct cache user;
	struct cache system;
	bool has_room; /* in the user's cache */
	struct digest key;
	struct history history;
	bool has_history;

	struct stored found;
	struct dump_job job;
	int log;       /* of the recording, or -1 */
	bool settled;  /* it has an archive, or one is on its way */
	bool pending;  /* its report is to start a dump that is waiting */
	bool is_late;  /* the JVM has gone on, and the jars are read for the next run */
	bool is_first; /* a guest has not seen it before */
	struct notes notes;
};

static void run_release(struct run *run)
{
	notes_release(&run->notes);
	dump_job_release(&run->job);
	stored_release(&run->found);
	app_close(&run->app);
	cache_close(&run->user);
	cache_close(&run->system);
	jar_memo_release(&run->memo);
	exclusions_release(&run->exclusions);
	free(run->name);
}

/* The program's stderr is not ours to write on, unless the user asks. */
static void log_if_asked(void *data, enum log_level level, const char *message)
{
	const struct context *outer = data;

	(void)level;
	if (cds_is_verbose())
		outer->log(outer->data, LEVEL_ERROR, message);
}

/* A tool of the JDK goes by its launcher's name. It is never NULL. */
static const char *name_of(struct run *run)
{
	_cleanup_free_ char *link = NULL;
	_cleanup_free_ char *launcher = NULL;

	if (run->name)
		return run->name;
	link = text_format("/proc/%ld/exe", (long)getppid());
	launcher = link && run->launch->reply && run->launch->command->kind == MAIN_MODULE
			   ? realpath(link, NULL)
			   : NULL;
	run->name = launcher && !ends_with(launcher, "/java") ? strdup(path_name(launcher))
							      : program_name(run->launch->command);
	return run->name ? run->name : "";
}

/* WHAT is "no archive", say. */
static void explain(struct run *run, const char *what, const char *why)
{
	const char *main = run->launch->command ? run->launch->command->main : NULL;
	char *text = main ? text_format("%s: %s", what, why) : NULL;

	log_info(&run->ctx, "%s: %s", what, why);
	if (text)
		notes_add(
			&run->notes,
			digest_chain(digest_of(span_of(path_name(main))), digest_of(span_of(what))),
			text);
}

static void explain_gaps(struct run *run)
{
	const struct app *app = &run->app;
	struct cause cause;

	if (app->closure.dropped) {
		cause_format(&cause, "%s %s", app->closure.stop, app->closure.why_stop);
		explain(run, "jars left out", cause.text);
	}
	if (app->module_path)
		explain(run, "only the JDK's classes are archived",
			"those of a module path would get another Package");
	for (size_t i = 0; i < app->closure.jars.count; i++) {
		if (!jar_stays_out(&app->closure.jars.items[i]))
			continue;
		explain(run, "a jar behind a link is left out", app->closure.jars.items[i].path);
		break;
	}
}

/* The probe takes a JVM, for which a busy machine has no time, so its success is remembered. */
static int check_base(struct run *run, struct cause *cause)
{
	struct digest identity;
	int r = app_identity(&run->app, JSA_DYNAMIC, &identity);

	if (r < 0 || digest_equal(identity, run->history.probed))
		return r;
	cache_lock_writing(&run->user);
	r = record_probe_base(&run->user, &run->app, cause);
	if (r < 0) {
		outcome_set_failure(&run->user, run->key, JSA_DYNAMIC, name_of(run), cause->text);
		return r;
	}
	run->history.probed = identity;
	history_save(&run->user, run->key, &run->history);
	return 0;
}

/* Whether a dump is waiting already. It is told where the jars are now, or is tried again. */
static bool is_pending(struct run *run)
{
	_cleanup_dump_job_ struct dump_job job = { 0 };

	if (pending_load(&run->user, run->key, &job) < 0)
		return false;
	run->pending = job.tries < BACKGROUND_TRIES ||
		       !digest_equal(job.stamp, app_stat_digest(&run->app));
	log_info(&run->ctx, "a dump is pending%s%s", job.why ? ": " : "", job.why ? job.why : "");
	return true;
}

/* Has this run recorded, unless an archive of KIND is on its way or cannot be had. */
static void prepare(struct run *run, enum jsa_kind kind, struct buffer *items)
{
	struct cause cause = { "out of memory" };

	if (is_pending(run) || live_recording_exists(&run->user, run->key)) {
		run->settled = true;
		return;
	}
	if (!history_allows_dump(&run->history)) {
		if (!run->settled)
			explain(run, "no archive", "it has had its share of dumps for this month");
		run->settled = true;
		return;
	}
	if (!outcome_allows_dump(&run->ctx, &run->user, run->key, kind))
		return;
	run->log = kind == JSA_DYNAMIC && check_base(run, &cause) < 0
			   ? -1
			   : record_reply(&run->app, kind, items, &cause);
	run->settled |= run->log >= 0;
	if (run->log >= 0)
		log_info(&run->ctx, "recording this run");
	else if (kind == JSA_DYNAMIC)
		log_info(&run->ctx, "%s", cause.text);
	else
		explain(run, "no archive is made", cause.text);
}

static void log_archive(const struct run *run, const char *path)
{
	_cleanup_free_ char *note =
		text_format("%.*s" SUFFIX_DECLINED, (int)(strrchr(path, '.') - path), path);
	_cleanup_buffer_ struct buffer left_out = { 0 };

	log_info(&run->ctx, "using %s", path);
	if (note && cds_is_verbose() && marker_read(note, &left_out) >= 0)
		log_info(&run->ctx, "%s", buffer_text(&left_out));
}

/* A guest leaves nothing but a sighting for a JVM that never comes back. */
static void prepare_first_archive(struct run *run, enum jsa_kind kind, struct buffer *items)
{
	struct cause cause;

	if (cache_check_room(&run->user, &cause) < 0) {
		log_info(&run->ctx, "no archive is made: %s", cause.text);
		run->settled = true;
		return;
	}
	if (run->launch->guest) {
		run->is_first = !run->has_history && !sighting_is_known(&run->user, run->key);
		if (!run->has_history)
			notes_add(&run->notes, run->key, NULL);
	}
	run->settled |= run->is_first;
	if (run->is_first)
		log_info(&run->ctx, "no archive is made until the program is run again");
	else
		prepare(run, kind, items);
}

/* Unless the kind is FIXED, a static archive that is there will do too. */
static int try_kind(struct run *run, enum jsa_kind kind, bool fixed, struct buffer *items)
{
	struct stored *found = &run->found;
	int r = store_find(&run->ctx, &run->user, &run->system, &run->app, kind, found);

	if (r >= 0 && !found->path && !fixed && kind != JSA_STATIC)
		r = store_find(&run->ctx, &run->user, &run->system, &run->app, JSA_STATIC, found);
	if (r < 0)
		return r;
	run->job.kind = kind;
	run->job.kind_is_fixed = fixed;
	run->settled = found->path;
	if (!found->path)
		prepare_first_archive(run, kind, items);
	/* A layer cannot be merged with another, and so does not learn. */
	else if (kind != JSA_DYNAMIC && run->has_room && history_wants_recording(&run->history))
		prepare(run, kind, items);
	return 0;
}

static const char *find_obstacle(const struct run *run, enum jsa_kind kind, int mode)
{
	const char *obstacle = archive_obstacle(&run->app, kind, run->has_base);

	return !obstacle && run->history.needs_static && kind != JSA_STATIC && mode != JSA_AOT
		       ? "a run that was long or had an agent"
		       : obstacle;
}

static int choose(struct run *run, struct buffer *items)
{
	int mode = cds_mode();
	enum jsa_kind kind = mode == MODE_AUTO ? JSA_AOT : (enum jsa_kind)mode;
	const char *obstacle = find_obstacle(run, kind, mode);
	int r = 0;

	explain_gaps(run);
	if (!obstacle)
		r = try_kind(run, kind, mode != MODE_AUTO, items);
	else if (mode != MODE_AUTO || run->app.release->has_aot)
		log_info(&run->ctx, "%s rules out the kind %s", obstacle, jsa_kind_name(kind));
	return r >= 0 && !run->settled && kind != JSA_STATIC
		       ? try_kind(run, JSA_STATIC, true, items)
		       : r;
}

/* A run with an AOT cache is watched too, since it may turn out to be long. */
static int ask_for_report(struct run *run, struct buffer *items)
{
	_cleanup_strings_ struct strings fields = { 0 };
	const struct stored *found = &run->found;
	struct dump_job *job = &run->job;
	bool must_come = run->log >= 0 || run->pending;

	if (!run->has_room || (!must_come && !found->path))
		return 0;
	job->key = run->key;
	job->dumps = run->history.dumps;
	job->archive = found->path ? strdup(found->path) : NULL;
	job->archive_kind = found->record.kind;
	job->archive_list = found->record.class_list_digest;
	if ((found->path && !job->archive) || dump_job_describe(job, &run->app, name_of(run)) < 0 ||
	    dump_job_write(job, &fields) < 0)
		return -ENOMEM;
	reply_add_all(items, ITEM_FIELD, &fields);
	if (!must_come)
		reply_take(items, ITEM_USUAL_COUNTS,
			   text_format("%" PRIu64 " %" PRIu64, run->history.shared,
				       run->history.unshared));
	if (must_come || (found->record.kind == JSA_AOT && !job->kind_is_fixed))
		reply_take(items, ITEM_WATCH,
			   text_format("%" PRIu64,
				       MIN(RECORDING_MAX_SIZE, run->user.limit / RECORDING_SHARE)));
	return 0;
}

static int build_reply(struct run *run, struct cause *cause)
{
	_cleanup_buffer_ struct buffer items = { 0 };
	int r = choose(run, &items);

	if (r >= 0 && run->found.path)
		r = archive_reply(&run->app, &run->found, run->log >= 0, &items, cause);
	if (r < 0)
		return r;
	if (items.size > 0)
		reply_add(&items, ITEM_FIRST_OPTION, run->app.release->quiet);
	if (ask_for_report(run, &items) < 0 || items.failed)
		return -ENOMEM;
	if (run->found.path)
		log_archive(run, run->found.path);
	buffer_append(&run->launch->reply->items, buffer_span(&items));
	return 0;
}

static int examine_jdk(struct run *run, const struct jdk *jdk, struct cause *cause)
{
	_cleanup_free_ char *usual_classes = path_join(jdk->home, "lib/classlist");
	_cleanup_strings_ struct strings bases = { 0 };

	if (!usual_classes || base_archive_list(jdk->home, &bases) < 0)
		return -ENOMEM;
	run->has_base = bases.count > 0;
	if (!run->has_base && !file_exists(usual_classes))
		return cause_set(cause, -EINVAL, "%s has no class data sharing", jdk->home);
	return 0;
}

static bool reads_too_long(const struct run *run)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return run->read >= TOO_MUCH_TO_READ ||
	       (run->read >= MUCH_TO_READ &&
		(now.tv_sec - run->start.tv_sec) * 1000 +
				(now.tv_nsec - run->start.tv_nsec) / 1000000 >=
			PATIENCE_MILLISECONDS);
}

/* Reading that cannot end in time goes on for the next run, if there is a memo to keep it in. */
static void before_reading(void *data, uint64_t size)
{
	struct run *run = data;

	alarm(run->has_room ? READING_SECONDS : 1);
	run->read += size;
	if (run->is_late || !reads_too_long(run))
		return;
	run->is_late = true;
	log_info(&run->ctx, "no archive: the jars take too long to read%s",
		 run->has_room ? ", which goes on in the background" : "");
	reply_finish(run->launch->reply);
	background_step_back();
}

/* The list of ext jars is stored under the application's key, so compute that key first, without
 * them. */
static int open_app(struct run *run, struct cause *cause)
{
	const struct cds_launch *launch = run->launch;
	const struct exact_options options = { &run->memo, launch->ext, .for_run = true };
	_cleanup_buffer_ struct buffer ext_jars = { 0 };
	_cleanup_free_ char *class_path = NULL;
	int r = examine_jdk(run, launch->jdk, cause);

	if (r < 0)
		return r;
	if (java_command_class_path(launch->command, &class_path) < 0)
		return -ENOMEM;
	memo_load(&run->user, class_path, &run->memo);
	run->memo.before_reading = before_reading;
	run->memo.data = run;
	r = app_open_exact(&run->app, launch->jdk, launch->command, &options, cause);
	if (run->read > 0)
		before_reading(run, 0);
	if (r < 0 || (r = history_key(&run->app, &run->key)) < 0)
		return r;
	run->has_history = history_load(&run->user, run->key, &run->history);
	if (!launch->ext)
		return 0;

	if (history_load_text(&run->user, run->key, SUFFIX_EXT_JARS, &ext_jars) < 0 ||
	    ext_jars_read(launch->ext, buffer_span(&ext_jars)) < 0)
		return -ENOMEM;
	app_close(&run->app);
	return app_open_exact(&run->app, launch->jdk, launch->command, &options, cause);
}

/* A memo takes no jar that was written just now, as one is by an upgrade that restarts its service.
 */
static void read_once_settled(struct run *run)
{
	const struct exact_options options = { &run->memo, .ext = run->launch->ext };
	_cleanup_app_ struct app app = { 0 };
	struct cause cause;

	if (!jar_memo_forget_unsettled(&run->memo))
		return;
	sleep(SETTLING_SECONDS + 1);
	app_open_exact(&app, run->launch->jdk, run->launch->command, &options, &cause);
}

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
		name_of(run);
	if (run->launch->reply)
		reply_finish(run->launch->reply);
	if (run->is_late && run->has_room)
		read_once_settled(run);
	alarm(STUCK_SECONDS);
	if (run->has_room)
		cache_lock_writing(&run->user);
	store_note_use(&run->ctx, &run->found);
	if (!run->has_room)
		return;
	if (run->log >= 0)
		live_recording_note(&run->user, run->key, name_of(run), run->log);
	notes_write(&run->notes, &run->user, run->name ? run->name : "", run->launch->guest);
	if (run->app.class_path && (!run->is_first || run->is_late))
		memo_save(&run->ctx, &run->user, run->app.class_path, &run->memo);
}

static int check_program(struct run *run, struct cause *cause)
{
	const struct exclusions *exclusions = &run->exclusions;
	const char *main = run->launch->command->main;
	const char *words[] = { exclusions->programs.count > 0 ? name_of(run) : NULL, main,
				run->launch->command->kind == MAIN_JAR ? path_name(main) : NULL,
				run->app.main_class,
				run->launch->command->kind == MAIN_JAR &&
						run->app.closure.jars.count > 0
					? run->app.closure.jars.items[0].real
					: NULL };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(words); i++)
		r = exclusions_check_program(exclusions, words[i], cause);
	return r;
}

static struct run run_of(const struct context *ctx, const struct cds_launch *launch)
{
	struct run run = { { .log = log_if_asked, .data = (void *)ctx }, launch, .log = -1 };

	clock_gettime(CLOCK_MONOTONIC, &run.start);
	return run;
}

void cds_decline(const struct context *ctx, const struct cds_launch *launch, const char *why)
{
	_cleanup_(run_release) struct run run = run_of(ctx, launch);
	struct cause cause;

	if (cds_mode() < 0)
		return;
	if (launch->command && launch->command->main &&
	    caller_check(launch->read_exclusions, &run.exclusions, &cause) >= 0)
		open_user_cache(&silent_context, &run);
	explain(&run, "no archive", why);
	if (run.user.directory)
		finish(&run);
}

void cds_apply(const struct context *ctx, const struct cds_launch *launch)
{
	_cleanup_(run_release) struct run run = run_of(ctx, launch);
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

	if (check_program(&run, &cause) < 0 || open_app(&run, &cause) < 0 ||
	    check_program(&run, &cause) < 0 || build_reply(&run, &cause) < 0)
		explain(&run, "no archive", cause.text);
	finish(&run);
}

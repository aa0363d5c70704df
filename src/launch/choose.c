#include "launch/choose.h"

#include <inttypes.h>

#include "base/text.h"
#include "cds/cache/sightings.h"
#include "cds/queue/live.h"
#include "cds/queue/outcome.h"
#include "cds/queue/pending.h"
#include "cds/queue/room.h"
#include "launch/archive.h"
#include "launch/record.h"

enum {
	/* A recording ends at this size, or at this share of the cache's limit. */
	RECORDING_MAX_SIZE = 16 << 20,
	RECORDING_SHARE = 4,
};

static void explain_gaps(struct run *run)
{
	const struct app *app = &run->app;
	struct cause cause;

	if (app->closure.dropped) {
		cause_format(&cause, "%s %s", app->closure.stop, app->closure.why_stop);
		run_explain(run, "jars left out", cause.text);
	}
	if (app->module_path)
		run_explain(run, "only the JDK's classes are archived",
			    "those of a module path would get another Package");
	for (size_t i = 0; i < app->closure.jars.count; i++) {
		if (!jar_stays_out(&app->closure.jars.items[i]))
			continue;
		run_explain(run, "a jar behind a link is left out",
			    app->closure.jars.items[i].path);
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
	reply_at_work();
	r = record_probe_base(&run->user, &run->app, cause);
	if (r < 0) {
		outcome_set_failure(&run->user, run->key, JSA_DYNAMIC, run_name(run), cause->text);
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

	if (!room_has_spare_thread()) {
		run_explain(run, "no archive is made",
			    "the limit on tasks leaves no thread to spare");
		run->settled = true;
		return;
	}
	if (is_pending(run) || live_recording_exists(&run->user, run->key)) {
		run->settled = true;
		return;
	}
	if (!history_allows_dump(&run->history)) {
		if (!run->settled)
			run_explain(run, "no archive",
				    "it has had its share of dumps for this month");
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
		run_explain(run, "no archive is made", cause.text);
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

static int choose_kind(struct run *run, struct buffer *items)
{
	int mode = cds_mode();
	enum jsa_kind kind = mode == MODE_AUTO ? JSA_AOT : (enum jsa_kind)mode;
	const char *obstacle = find_obstacle(run, kind, mode);
	int r = 0;

	explain_gaps(run);
	if (!obstacle)
		r = try_kind(run, kind, mode != MODE_AUTO, items);
	else if (mode != MODE_AUTO || app_jdk_has(&run->app, AOT_CACHES))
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
	if ((found->path && !job->archive) ||
	    dump_job_describe(job, &run->app, run_name(run)) < 0 ||
	    dump_job_write(job, &fields) < 0)
		return -ENOMEM;
	reply_add_all(items, ITEM_FIELD, &fields);
	if (!must_come)
		reply_take(items, ITEM_USUAL_COUNTS,
			   text_format("%" PRIu64 " %" PRIu64, run->history.shared,
				       run->history.unshared));
	if (must_come ||
	    (found->record.kind == JSA_AOT && !job->kind_is_fixed && room_has_spare_thread()))
		reply_take(items, ITEM_WATCH,
			   text_format("%" PRIu64,
				       MIN(RECORDING_MAX_SIZE, run->user.limit / RECORDING_SHARE)));
	return 0;
}

int choose_archive(struct run *run, struct cause *cause)
{
	_cleanup_buffer_ struct buffer items = { 0 };
	int r = choose_kind(run, &items);

	if (r >= 0 && run->found.path)
		r = archive_reply(&run->app, &run->found, run->log >= 0, &items, cause);
	if (r < 0)
		return r;
	if (items.size > 0)
		reply_add(&items, ITEM_FIRST_OPTION, quiet_option(run->app.jdk->feature));
	if (ask_for_report(run, &items) < 0 || items.failed)
		return -ENOMEM;
	if (run->found.path)
		log_archive(run, run->found.path);
	buffer_append(&run->launch->reply->items, buffer_span(&items));
	return 0;
}

#include "cds/queue/report.h"

#include <fcntl.h>

#include "base/background.h"
#include "base/text.h"
#include "cds/held.h"
#include "cds/queue/learn.h"
#include "cds/queue/live.h"
#include "cds/queue/outcome.h"
#include "cds/queue/pending.h"
#include "cds/queue/room.h"
#include "format/classlist.h"

struct report {
	const struct cache *cache;
	struct dump_job *job;
	struct history history;
	struct claim claim;
	struct buffer list; /* for a new dump, or empty */
};

static void report_release(struct report *report)
{
	claim_finish(&report->claim);
	buffer_release(&report->list);
}

/* A run whose jars were swapped under it teaches nothing. */
static int open_as_run(struct report *report)
{
	const struct digest stamp = report->job->stamp;
	struct cause cause;
	int r = dump_job_open(report->job, report->cache, &cause);

	return r >= 0 && !digest_equal(report->job->stamp, stamp) ? -ESTALE : r;
}

/* The address of a class that came over the network may hold a password, and is of no use. */
static int read_layer(struct report *report)
{
	const char *main_class = report->job->app.main_class;
	_cleanup_buffer_ struct buffer log = { 0 };
	int r = recording_load(HELD_LOG_PATH, &log);

	report->history.needs_static |= report->job->report.cut_short;
	if (r < 0 || report->job->report.cut_short || file_size(HELD_LAYER_PATH) == 0 ||
	    (main_class && !classlist_has(buffer_span(&log), main_class)))
		return r;
	for (struct span rest = buffer_span(&log); rest.size > 0;) {
		struct span line = span_split(&rest, '\n');

		if (!span_has(line, "://") || span_has(line, " source: file:"))
			buffer_printf(&report->list, "%.*s\n", SPAN_ARGS(line));
	}
	return report->list.failed
		       ? -ENOMEM
		       : pending_save_layer(report->cache, report->job, HELD_LAYER_PATH);
}

static int read_recording(struct report *report)
{
	struct dump_job *job = report->job;
	char list[] = HELD_LIST_PATH, log[] = HELD_LOG_PATH;
	int r = open_as_run(report);

	if (r < 0)
		return r;
	if (file_size(log) + file_size(list) == 0) {
		outcome_set_failure(
			report->cache, job->key, (enum jsa_kind)job->kind, job->name,
			"the run has logged no class, as after an -Xlog:disable in _JAVA_OPTIONS");
		return 0;
	}
	if (job->kind == JSA_DYNAMIC)
		return read_layer(report);
	r = learn_from_recording(report->cache, job, &(struct recording){ list, log },
				 &report->history, &report->list);
	if (r >= 0 && report->list.size == 0)
		history_note_recording(&report->history, &job->lesson);
	return r;
}

static bool must_be_static(const struct report *report)
{
	return report->history.needs_static && report->job->kind == JSA_AOT &&
	       !report->job->kind_is_fixed;
}

/* A dump that is pending keeps its classes, and is made from the jars where this run has them. */
static int find_classes(struct report *report)
{
	_cleanup_dump_job_ struct dump_job earlier = { 0 };
	struct dump_job *job = report->job;
	int r = job->report.recorded ? read_recording(report) : 0;

	if (r < 0)
		return r;
	if (report->list.size == 0 && pending_load(report->cache, job->key, &earlier) >= 0) {
		if (job->ext.agent_option) {
			struct ext_jars learned = earlier.ext;

			earlier.ext = job->ext;
			job->ext = learned;
		}
		job->identity = earlier.identity;
		job->kind = earlier.kind;
		job->kind_is_fixed = earlier.kind_is_fixed;
		job->lesson = earlier.lesson;
		job->tries = earlier.tries;
		return history_load_text(report->cache, job->key, SUFFIX_LIST, &report->list);
	}
	if (report->list.size == 0 && must_be_static(report) && job->archive_kind == JSA_AOT)
		r = history_load_text(report->cache, job->key, SUFFIX_CLASSES, &report->list);
	return r < 0 || report->list.size == 0
		       ? r
		       : pending_save_list(report->cache, job, buffer_span(&report->list));
}

/* Such a first process of a container never collects an orphan. */
static bool orphans_stay(void)
{
	static const char *const idlers[] = { "java\n", "sleep\n", "tail\n", "cat\n" };
	_cleanup_close_ int fd = open("/proc/1/comm", O_RDONLY | O_CLOEXEC);
	char name[32] = "";

	if (fd < 0 || read(fd, name, sizeof(name) - 1) < 0)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(idlers); i++)
		if (streq(name, idlers[i]))
			return true;
	return false;
}

static int check_start(const struct report *report, struct cause *cause)
{
	const struct run_report *run = &report->job->report;
	struct room_request request = { .beside_program = run->is_running,
					.growth = run->heap -
						  MIN(run->heap, room_taken_by_parent()) };

	if (report->job->tries >= BACKGROUND_TRIES)
		return cause_set(cause, -EAGAIN,
				 "%d dumps in the background were killed, or lost their jars",
				 BACKGROUND_TRIES);
	if (run->is_first_process && !run->is_running)
		return cause_set(cause, -EAGAIN, "the container ended with the program");
	if (!run->is_first_process && orphans_stay())
		return cause_set(cause, -EAGAIN,
				 "the container's first process would leave a dump as a zombie");
	for (struct span rest = buffer_span(&report->list); rest.size > 0;)
		request.classes += !span_starts_with(span_split(&rest, '\n'), "@");
	return room_check(room_measure(""), request, cause);
}

static void dump_in_background(void *data)
{
	struct report *report = data;

	pending_dump_in_background(report->cache, report->job);
	claim_finish(&report->claim);
}

/* A try is counted before it starts, since whatever kills it may leave no time for that. */
static int queue(struct report *report)
{
	struct dump_job *job = report->job;
	struct cause cause;
	bool starts = check_start(report, &cause) >= 0;
	int r;

	if (must_be_static(report))
		job->kind = JSA_STATIC;
	job->tries += starts;
	job->why = starts ? NULL : strdup(cause.text);
	r = pending_save(report->cache, job);
	if (r >= 0 && starts)
		r = background_fork(dump_in_background, report,
				    (int *[]){ &report->claim.fd, NULL });
	if (r >= 0 && starts)
		claim_release(&report->claim);
	return r;
}

int report_take(const struct cache *cache, struct dump_job *job)
{
	_cleanup_(report_release) struct report report = { cache, .job = job };
	struct history before;
	bool had_history = history_load(cache, job->key, &before);
	int r = 0;

	report.history = before;
	report.history.needs_static |= job->report.is_long;
	if (job->report.recorded) {
		live_recording_forget(cache, job->key);
	} else if (job->archive && job->report.shared > 0) {
		report.history.shared = job->report.shared;
		report.history.unshared = job->report.unshared;
	}
	/* Otherwise another run has led to a dump since this one started. */
	if (before.dumps == job->dumps && claim_take(cache, job->key, &report.claim) >= 0)
		r = find_classes(&report);
	if (memcmp(&before, &report.history, sizeof(before)) != 0 || (!had_history && job->archive))
		history_save(cache, job->key, &report.history);
	return r < 0 || report.list.size == 0 ? r : queue(&report);
}

#include "cds/queue/first-run.h"

#include <fcntl.h>

#include "base/background.h"
#include "base/path.h"
#include "base/text.h"
#include "cds/cache/store.h"
#include "cds/dump/dump.h"
#include "cds/dump/train.h"
#include "format/classlist.h"

/* In seconds. */
enum {
	/* A program that runs longer is done starting, and its list so far is taken. */
	LIST_WAIT = 60,
	/* A layer that comes later is taken up by the next run. */
	LAYER_WAIT = 600,
	QUEUE_WAIT = 900,
};

struct job {
	const struct cache *cache;
	const struct app *app;
	enum jsa_kind kind;
	struct claim claim;
	char *recording; /* the class list or the layer that the run writes */
	char *marker;
	pid_t run; /* or 0 if the recording is an earlier run's */
	struct context ctx;
	struct buffer errors;
};

static void job_release(struct job *job)
{
	claim_release(&job->claim);
	free(job->recording);
	free(job->marker);
	buffer_release(&job->errors);
}

static void collect_error(void *data, enum log_level level, const char *message)
{
	if (level == LEVEL_ERROR)
		buffer_printf(data, "%s\n", message);
}

static void write_marker(const struct job *job)
{
	_cleanup_free_ char *why =
		job->errors.size > 0
			? text_format("%s: %s", job->app->command->main, buffer_text(&job->errors))
			: NULL;

	marker_write(job->marker, 0600, why ? why : "");
}

/* Dumps take turns, so that many first runs at once cost the machine one JVM. */
static int take_turn(struct job *job, struct lock *lock)
{
	_cleanup_free_ char *queue = path_join(job->cache->directory, "dump");
	int r;

	alarm(QUEUE_WAIT);
	r = queue ? lock_acquire(&job->ctx, queue, lock) : -ENOMEM;
	alarm(0);
	return r;
}

static int make_archive(struct job *job, struct span list)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_workshop_ struct workshop shop = { 0 };
	_cleanup_archive_ struct cds_archive archive = { 0 };
	int r = take_turn(job, &lock);

	if (r >= 0)
		r = workshop_open(&job->ctx, job->app, &lock, &shop);
	if (r < 0)
		return r;
	r = job->kind == JSA_DYNAMIC
		    ? dump_adopt(&shop, job->kind, job->recording, app_gains_by_spelling(job->app),
				 FOR_CACHE, &archive)
		    : dump_from_list(&shop, job->kind, list, FOR_CACHE, &archive);
	return r < 0 ? r : store_add(&job->ctx, job->cache, job->app, &archive, NULL);
}

/* A run that never reached its main class, or whose jars were swapped under it, teaches nothing. */
static bool read_recording(const struct job *job, struct buffer *list)
{
	const struct app *app = job->app;

	if (app_unchanged(app) <= 0 || !cache_trusts(job->recording))
		return false;
	if (job->kind == JSA_DYNAMIC)
		return true;
	return train_read(app, job->recording, list) >= 0 && list->size > 0 &&
	       (!app->main_class || classlist_has(buffer_span(list), app->main_class));
}

static void work(void *data)
{
	struct job *job = data;
	_cleanup_buffer_ struct buffer list = { 0 };
	bool is_layer = job->kind == JSA_DYNAMIC;
	int r = job->run ? background_await(job->run, is_layer ? LAYER_WAIT : LIST_WAIT) : 1;

	if (r <= 0 && is_layer) {
		claim_finish(&job->claim);
		return;
	}

	job->ctx = (struct context){ .log = collect_error, .data = &job->errors };
	if (read_recording(job, &list)) {
		/* If this process is killed, the marker keeps each start from trying again. */
		write_marker(job);
		r = make_archive(job, buffer_span(&list));
		if (r >= 0 || r == -ESTALE)
			unlink(job->marker);
		else if (r != -EINTR)
			write_marker(job);
	}
	unlink(job->recording);
	claim_finish(&job->claim);
	cache_trim(&job->ctx, job->cache, job->cache->limit);
}

/* A JVM that cannot map its base archive refuses to start when it is asked for a layer. */
static int probe_base(struct job *job)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_workshop_ struct workshop shop = { 0 };
	struct cause cause;
	int r;

	job->ctx = (struct context){ .log = collect_error, .data = &job->errors };
	r = lock_acquire(&job->ctx, job->recording, &lock);
	if (r >= 0)
		r = workshop_open(&job->ctx, job->app, &lock, &shop);
	if (r < 0)
		return r;
	r = workshop_java(&shop, "", (const char *[]){ "-Xshare:on", "-version", NULL }, &cause);
	return r < 0 ? log_cause(&job->ctx, r, "the base archive cannot be used", &cause) : 0;
}

static int ready_recording(struct job *job, struct strings *options)
{
	_cleanup_close_ int fd = -1;

	if (job->kind == JSA_DYNAMIC)
		return strings_take(options,
				    text_format("-XX:ArchiveClassesAtExit=%s", job->recording));

	/* A log that cannot be opened stops the JVM. */
	fd = open(job->recording, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
	return fd < 0 ? last_error()
		      : strings_take(options, train_option(job->app, job->recording));
}

/* The claim is held. */
static int start(const struct context *ctx, struct job *job, struct strings *options)
{
	struct stat status;
	int r;

	/* The end of a container or a service takes the background process with it. */
	if (stat(job->recording, &status) == 0 && status.st_size > 0) {
		log_info(ctx, "making an archive from %s", job->recording);
		r = background_start(work, job, &job->claim.fd);
		return r < 0 ? r : JOB_BUSY;
	}

	r = job->kind == JSA_DYNAMIC ? probe_base(job) : 0;
	if (r == -EINTR)
		return r;
	if (r < 0) {
		write_marker(job);
		return JOB_FAILED;
	}

	log_info(ctx, "recording this run in %s", job->recording);
	job->run = getpid();
	r = ready_recording(job, options);
	if (r >= 0)
		r = background_start(work, job, &job->claim.fd);
	return r < 0 ? r : JOB_RECORDING;
}

int job_start(const struct context *ctx, const struct cache *cache, const struct app *app,
	      enum jsa_kind kind, struct strings *options)
{
	_cleanup_(job_release) struct job job = { cache, app, kind, .run = 0 };
	/* A list suits the same jars anywhere, and a layer only the very files that it was made of.
	 */
	struct digest stamp = app_stamp(app);
	struct digest identity;
	int r = app_identity(app, kind, &identity);

	job.marker = cache_path(cache, identity, NULL, SUFFIX_FAILED);
	job.recording = kind == JSA_DYNAMIC ? cache_path(cache, identity, &stamp, ".layer")
					    : cache_path(cache, identity, NULL, ".list");
	if (r < 0 || !job.marker || !job.recording)
		return -ENOMEM;

	r = claim_take(cache, identity, &job.claim);
	if (r == -EBUSY)
		return JOB_BUSY;
	if (r < 0)
		return log_errno(ctx, r, cache->directory);

	if (marker_is_recent(job.marker))
		log_info(ctx, "the last dump failed: see %s", job.marker);
	r = marker_is_recent(job.marker) ? JOB_FAILED : start(ctx, &job, options);
	if (r < 0 || r == JOB_FAILED)
		claim_finish(&job.claim);
	return r;
}

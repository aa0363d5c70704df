#include "cds/queue/first-run.h"

#include <fcntl.h>

#include "base/background.h"
#include "base/path.h"
#include "base/text.h"
#include "cds/cache/store.h"
#include "cds/cache/trim.h"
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

struct first_run {
	const struct cache *cache;
	const struct app *app;
	enum jsa_kind kind;
	struct claim claim;
	char *recording; /* the class list or the layer that the run writes */
	char *marker;
	pid_t pid; /* or 0 if the recording is an earlier run's */
	struct context ctx;
	struct buffer errors;
};

static void first_run_release(struct first_run *first)
{
	claim_release(&first->claim);
	free(first->recording);
	free(first->marker);
	buffer_release(&first->errors);
}

static void collect_error(void *data, enum log_level level, const char *message)
{
	if (level == LEVEL_ERROR)
		buffer_printf(data, "%s\n", message);
}

static void write_marker(const struct first_run *first)
{
	_cleanup_free_ char *why = first->errors.size > 0
					   ? text_format("%s: %s", first->app->command->main,
							 buffer_text(&first->errors))
					   : NULL;

	marker_write(first->marker, 0600, why ? why : "");
}

/* Dumps take turns, so that many first runs at once cost the machine one JVM. */
static int take_turn(struct first_run *first, struct lock *lock)
{
	_cleanup_free_ char *queue = path_join(first->cache->directory, "dump");
	int r;

	alarm(QUEUE_WAIT);
	r = queue ? lock_acquire(&first->ctx, queue, lock) : -ENOMEM;
	alarm(0);
	return r;
}

static int make_archive(struct first_run *first, struct span list)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	_cleanup_archive_ struct cds_archive archive = { 0 };
	int r = take_turn(first, &lock);

	if (r < 0)
		return r;
	r = dump_directory_open(&first->ctx, first->app, &lock, &dir);
	if (r < 0)
		return r;
	r = first->kind == JSA_DYNAMIC
		    ? dump_adopt(&dir, first->kind, first->recording,
				 app_needs_full_class_path(first->app), FOR_CACHE, &archive)
		    : dump_from_list(&dir, first->kind, list, FOR_CACHE, &archive);
	return r < 0 ? r : store_add(&first->ctx, first->cache, first->app, &archive, NULL);
}

/* A run that never reached its main class, or whose jars were swapped under it, teaches nothing. */
static bool read_recording(const struct first_run *first, struct buffer *list)
{
	const struct app *app = first->app;

	if (app_check_unchanged(app) < 0 || !cache_trusts(first->recording))
		return false;
	if (first->kind == JSA_DYNAMIC)
		return true;
	return train_read(app, first->recording, list) >= 0 && list->size > 0 &&
	       (!app->main_class || classlist_has(buffer_span(list), app->main_class));
}

static void work(void *data)
{
	struct first_run *first = data;
	_cleanup_buffer_ struct buffer list = { 0 };
	bool is_layer = first->kind == JSA_DYNAMIC;
	int r = first->pid ? background_await(first->pid, is_layer ? LAYER_WAIT : LIST_WAIT) : 0;

	if (r < 0 && is_layer) {
		claim_finish(&first->claim);
		return;
	}

	first->ctx = (struct context){ .log = collect_error, .data = &first->errors };
	if (read_recording(first, &list)) {
		/* If this process is killed, the marker keeps each start from trying again. */
		write_marker(first);
		r = make_archive(first, buffer_span(&list));
		if (r >= 0 || r == -ESTALE)
			unlink(first->marker);
		else if (r != -EINTR)
			write_marker(first);
	}
	unlink(first->recording);
	claim_finish(&first->claim);
	cache_trim(&first->ctx, first->cache, first->cache->limit);
}

/* A JVM that cannot map its base archive refuses to start when it is asked for a layer. */
static int probe_base(struct first_run *first)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	struct cause cause;
	int r;

	first->ctx = (struct context){ .log = collect_error, .data = &first->errors };
	r = lock_acquire(&first->ctx, first->recording, &lock);
	if (r < 0)
		return r;
	r = dump_directory_open(&first->ctx, first->app, &lock, &dir);
	if (r < 0)
		return r;
	r = dump_directory_java(&dir, "", (const char *[]){ "-Xshare:on", "-version", NULL },
				&cause);
	return r < 0 ? log_cause(&first->ctx, r, "the base archive cannot be used", &cause) : 0;
}

static int ready_recording(struct first_run *first, struct strings *options)
{
	_cleanup_close_ int fd = -1;

	if (first->kind == JSA_DYNAMIC)
		return strings_take(options,
				    text_format("-XX:ArchiveClassesAtExit=%s", first->recording));

	/* A log that cannot be opened stops the JVM. */
	fd = open(first->recording, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
	return fd < 0 ? last_error()
		      : strings_take(options, train_option(first->app, first->recording));
}

/* The claim is held. */
static int start(const struct context *ctx, struct first_run *first, struct strings *options,
		 enum first_run_state *state)
{
	struct stat status;
	int r;

	/* The end of a container or a service takes the background process with it. */
	if (stat(first->recording, &status) == 0 && status.st_size > 0) {
		log_info(ctx, "making an archive from %s", first->recording);
		*state = FIRST_RUN_BUSY;
		return background_start(work, first, (int *[]){ &first->claim.fd, NULL });
	}

	r = first->kind == JSA_DYNAMIC ? probe_base(first) : 0;
	if (r == -EINTR)
		return r;
	if (r < 0) {
		write_marker(first);
		return 0;
	}

	log_info(ctx, "recording this run in %s", first->recording);
	first->pid = getpid();
	r = ready_recording(first, options);
	*state = FIRST_RUN_RECORDING;
	return r < 0 ? r : background_start(work, first, (int *[]){ &first->claim.fd, NULL });
}

int first_run_start(const struct context *ctx, const struct cache *cache, const struct app *app,
		    enum jsa_kind kind, struct strings *options, enum first_run_state *state)
{
	_cleanup_(first_run_release) struct first_run first = { cache, app, kind, .pid = 0 };
	/* A list suits the same jars anywhere, and a layer only the files it was made of. */
	struct digest stamp = app_stat_digest(app);
	struct digest identity;
	int r = app_identity(app, kind, &identity);

	first.marker = cache_path(cache, identity, NULL, SUFFIX_FAILED);
	first.recording = kind == JSA_DYNAMIC ? cache_path(cache, identity, &stamp, ".layer")
					      : cache_path(cache, identity, NULL, ".list");
	if (r < 0 || !first.marker || !first.recording)
		return -ENOMEM;

	r = claim_take(cache, identity, &first.claim);
	*state = r == -EBUSY ? FIRST_RUN_BUSY : FIRST_RUN_FAILED;
	if (r < 0)
		return r == -EBUSY ? 0 : log_errno(ctx, r, cache->directory);

	if (marker_is_recent(first.marker))
		log_info(ctx, "the last dump failed: see %s", first.marker);
	else
		r = start(ctx, &first, options, state);
	if (r < 0 || *state == FIRST_RUN_FAILED)
		claim_finish(&first.claim);
	return r;
}

#include "cds/queue/first-run.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/background.h"
#include "base/path.h"
#include "base/text.h"
#include "cds/cache/store.h"
#include "cds/cache/trim.h"
#include "cds/dump/dump.h"
#include "cds/queue/outcome.h"
#include "format/class-log.h"
#include "format/classlist.h"

/* In seconds. */
enum {
	/* A program that runs longer is done starting, and its list so far is taken. */
	LIST_WAIT = 60,
	/* After this, other runs may record a layer too. */
	LAYER_WAIT = 600,
	QUEUE_WAIT = 900,
};

/* About what a dump takes on the disk. */
enum {
	ROOM_FOR_JDK = 16 << 20,
	ROOM_PER_LINE = 5000,
};

struct first_run {
	const struct archive_order *order;
	struct starting_jvm jvm; /* with no pid if the recording is an earlier run's */
	struct claim claim;
	struct recording recording; /* beside a layer, only a log in more detail */
	struct outcome outcome;
	struct context ctx;
};

static void first_run_release(struct first_run *first)
{
	claim_release(&first->claim);
	recording_release(&first->recording);
	outcome_release(&first->outcome);
}

static bool is_layer(const struct first_run *first)
{
	return first->order->kind == JSA_DYNAMIC;
}

/* Dumps take turns, so that many first runs at once cost the machine one JVM. */
static int take_turn(struct first_run *first, struct lock *lock)
{
	_cleanup_free_ char *queue = path_join(first->order->cache->directory, "dump");
	int r;

	alarm(QUEUE_WAIT);
	r = queue ? lock_acquire(&first->ctx, queue, lock) : -ENOMEM;
	alarm(0);
	return r;
}

/* The limit holds while the dump runs: the cache makes room first, and no file can outgrow it. */
static int keep_to_limit(const struct first_run *first, struct span list)
{
	uint64_t limit = first->order->cache->limit;
	uint64_t room = ROOM_FOR_JDK;

	for (; list.size > 0; span_split(&list, '\n'))
		room += ROOM_PER_LINE;
	signal(SIGXFSZ, SIG_IGN);
	/* The heap of that collector is a file too. */
	if (!strings_contain(&first->order->app->flags.layout, "-XX:+UseZGC"))
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ (rlim_t)limit, (rlim_t)limit });
	return cache_trim(&first->ctx, first->order->cache, limit - MIN(room, limit));
}

static int dump(struct first_run *first, const struct lock *lock, const struct next_dump *next,
		struct cds_archive *archive)
{
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	_cleanup_free_ char *layer = text_format("/proc/self/fd/%d", first->jvm.layer);
	int r = layer ? keep_to_limit(first, buffer_span(&next->list)) : -ENOMEM;

	if (r < 0)
		return r;
	r = dump_directory_open(&first->ctx, next->app, lock, &dir);
	if (r < 0)
		return r;
	if (is_layer(first))
		return dump_adopt(&dir, JSA_DYNAMIC, layer, first->recording.log, FOR_CACHE,
				  archive);
	archive->record.class_list_digest = digest_of(buffer_span(&next->list));
	return dump_from_list(&dir, next->kind, buffer_span(&next->list), FOR_CACHE, archive);
}

static int make_archive(struct first_run *first, const struct next_dump *next)
{
	const struct archive_order *order = first->order;
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_archive_ struct cds_archive archive = { 0 };
	_cleanup_free_ char *path = NULL;
	int r = take_turn(first, &lock);

	if (r < 0)
		return r;
	r = dump(first, &lock, next, &archive);
	if (r < 0)
		return r;
	free(archive.record.name);
	archive.record.name = strdup(order->name);
	archive.record.history_key = order->key;
	r = archive.record.name ? store_add(&first->ctx, order->cache, next->app, &archive, &path)
				: -ENOMEM;
	return r < 0 || is_layer(first) ? r : next_dump_keep(&first->ctx, order, next, path);
}

/* A run whose jars were swapped under it teaches nothing. */
static bool is_sound(const struct first_run *first)
{
	return app_check_unchanged(first->order->app) >= 0 && cache_trusts(first->recording.log) &&
	       cache_trusts(first->recording.list);
}

static int finish_layer(struct first_run *first)
{
	const struct app *app = first->order->app;
	_cleanup_buffer_ struct buffer log = { 0 };
	struct stat layer;
	int r;

	if (background_await(first->jvm.pid, LAYER_WAIT) < 0) {
		claim_finish(&first->claim);
		background_await(first->jvm.pid, UINT_MAX);
	}
	if (!is_sound(first) || fstat(first->jvm.layer, &layer) < 0 || layer.st_size == 0 ||
	    recording_load(first->recording.log, &log) < 0 ||
	    (app->main_class && !classlist_has(buffer_span(&log), app->main_class)))
		return 0;
	r = make_archive(first, &(struct next_dump){ .app = app });
	outcome_save(&first->outcome, r);
	return 0;
}

/* Gives -EINTR if the recording is to be tried again. */
static int finish_list(struct first_run *first)
{
	const struct archive_order *order = first->order;
	bool cut_short = !first->jvm.pid || background_await(first->jvm.pid, LIST_WAIT) < 0;
	_cleanup_next_dump_ struct next_dump next = { 0 };
	struct history history = order->history;
	int r = 0;

	if (!is_sound(first) || next_dump_read(order, &first->recording, &next) < 0)
		return 0;
	next.lesson.cut_short = cut_short;
	if (next.list.size == 0) {
		history_note_recording(&history, &next.lesson);
	} else {
		r = make_archive(first, &next);
		outcome_save(&first->outcome, r);
		if (r == -EINTR)
			return r;
		history_note_dump(&history, &next.lesson, r >= 0);
	}
	if (order->archive || r >= 0)
		history_save(order->cache, order->key, &history);
	return 0;
}

/* If this process is killed, it leaves the recording and no marker, so the next run tries again. */
static void work(void *data)
{
	struct first_run *first = data;
	const struct cache *cache = first->order->cache;

	if ((is_layer(first) ? finish_layer(first) : finish_list(first)) != -EINTR) {
		unlink(first->recording.log);
		unlink(first->recording.list);
	}
	cache_trim(&first->ctx, cache, cache->limit);
	claim_finish(&first->claim);
}

/* A JVM that cannot map its base archive refuses to start when it is asked for a layer. */
static int probe_base(struct first_run *first)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	struct cause cause;
	int r = lock_acquire(&first->ctx, first->recording.log, &lock);

	if (r < 0)
		return r;
	r = dump_directory_open(&first->ctx, first->order->app, &lock, &dir);
	if (r < 0)
		return r;
	r = dump_directory_java(
		&dir, "",
		(const char *[]){
			"-Xshare:on",
			dump_has_main_module(first->order->app) ? "--dry-run" : "-version", NULL },
		&cause);
	return r < 0 ? log_cause(&first->ctx, r, "the base archive cannot be used", &cause) : 0;
}

/* /proc may be that of another namespace, where the number is some other process's. */
static int add_layer_option(struct first_run *first, struct strings *options)
{
	_cleanup_free_ char *path =
		text_format("/proc/%ld/fd/%d", (long)first->jvm.pid, first->jvm.layer_in_jvm);
	struct stat ours, theirs;

	if (!path)
		return -ENOMEM;
	if (fstat(first->jvm.layer, &ours) < 0 || stat(path, &theirs) < 0 ||
	    !digest_equal(stat_digest(&ours), stat_digest(&theirs)))
		return log_error(&first->ctx, -ENOTSUP, "%s: not the file for the layer", path);
	return strings_take(options, text_format("-XX:ArchiveClassesAtExit=%s", path));
}

/* A log that cannot be opened stops the JVM. */
static int create_file(const struct context *ctx, const char *path)
{
	_cleanup_close_ int fd =
		open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);

	return fd < 0 ? log_errno(ctx, last_error(), path) : 0;
}

static int add_options(struct first_run *first, struct strings *options)
{
	int r = is_layer(first) ? probe_base(first) : 0;

	if (r < 0)
		return r;
	r = create_file(&first->ctx, first->recording.log);
	if (r < 0)
		return r;
	r = create_file(&first->ctx, first->recording.list);
	if (r < 0)
		return r;
	if (!is_layer(first))
		return recording_options(&first->recording, first->order->app, options);
	r = add_layer_option(first, options);
	return r < 0 ? r : strings_take(options, class_log_option(first->recording.log));
}

static int start_worker(struct first_run *first)
{
	int *layer = is_layer(first) ? &first->jvm.layer : NULL;

	return background_start(work, first, (int *[]){ &first->claim.fd, layer, NULL });
}

/* The claim is held. */
static int start(const struct context *ctx, struct first_run *first, struct strings *options,
		 enum first_run_state *state)
{
	int r;

	/* The end of a container or a service takes the background process with it. */
	if (!is_layer(first) && file_size(first->recording.log) > 0) {
		log_info(ctx, "making an archive from %s", first->recording.log);
		*state = FIRST_RUN_BUSY;
		first->jvm.pid = 0;
		return start_worker(first);
	}

	r = add_options(first, options);
	if (r < 0) {
		outcome_save(&first->outcome, r);
		return r == -ENOMEM ? r : 0;
	}
	log_info(ctx, "recording this run in %s", first->recording.log);
	*state = FIRST_RUN_RECORDING;
	return start_worker(first);
}

int first_run_start(const struct context *ctx, const struct archive_order *order,
		    struct starting_jvm jvm, struct strings *options, enum first_run_state *state)
{
	_cleanup_(first_run_release) struct first_run first = { order, .jvm = jvm };
	const struct cache *cache = order->cache;
	/* A list suits any run of the same jars, and a log only the layer of its own run. */
	struct digest run = digest_of((struct span){ (const uint8_t *)&jvm.pid, sizeof(jvm.pid) });
	const struct digest *variant = is_layer(&first) ? &run : NULL;
	struct digest identity;
	int r = app_identity(order->app, order->kind, &identity);

	first.outcome = (struct outcome){ cache, identity, .program = order->name };
	first.ctx = outcome_context(&first.outcome);
	first.recording = (struct recording){ cache_path(cache, identity, variant, ".list"),
					      cache_path(cache, identity, variant, ".log") };
	if (r < 0 || !first.recording.list || !first.recording.log)
		return -ENOMEM;

	r = claim_take(cache, identity, &first.claim);
	*state = r == -EBUSY ? FIRST_RUN_BUSY : FIRST_RUN_FAILED;
	if (r < 0)
		return r == -EBUSY ? 0 : log_errno(ctx, r, cache->directory);
	claim_describe(&first.claim, order->name);

	if (outcome_allows_dump(ctx, &first.outcome))
		r = start(ctx, &first, options, state);
	if (r < 0 || *state == FIRST_RUN_FAILED)
		claim_finish(&first.claim);
	return r;
}

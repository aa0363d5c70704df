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
#include "cds/dump/train.h"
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
	ROOM_PER_LIST_BYTE = 100,
};

struct first_run {
	const struct cache *cache;
	const struct app *app;
	enum jsa_kind kind;
	struct starting_jvm jvm; /* with no pid if the recording is an earlier run's */
	struct claim claim;
	char *recording; /* the class list that the run writes, or the class log beside its layer */
	struct outcome outcome;
	struct context ctx;
};

static void first_run_release(struct first_run *first)
{
	claim_release(&first->claim);
	free(first->recording);
	outcome_release(&first->outcome);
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

/* The limit holds while the dump runs: the cache makes room first, and no file can outgrow it. */
static int keep_to_limit(const struct first_run *first, size_t list_size)
{
	uint64_t limit = first->cache->limit;
	uint64_t room = ROOM_FOR_JDK + (uint64_t)list_size * ROOM_PER_LIST_BYTE;

	signal(SIGXFSZ, SIG_IGN);
	/* The heap of that collector is a file too. */
	if (!strings_contain(&first->app->flags.layout, "-XX:+UseZGC"))
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ (rlim_t)limit, (rlim_t)limit });
	return cache_trim(&first->ctx, first->cache, limit - MIN(room, limit));
}

static int dump(struct first_run *first, const struct lock *lock, struct span list,
		struct cds_archive *archive)
{
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	_cleanup_free_ char *layer = text_format("/proc/self/fd/%d", first->jvm.layer);
	int r = layer ? keep_to_limit(first, list.size) : -ENOMEM;

	if (r < 0)
		return r;
	r = dump_directory_open(&first->ctx, first->app, lock, &dir);
	if (r < 0)
		return r;
	return first->kind == JSA_DYNAMIC
		       ? dump_adopt(&dir, first->kind, layer, first->recording, FOR_CACHE, archive)
		       : dump_from_list(&dir, first->kind, list, FOR_CACHE, archive);
}

static int make_archive(struct first_run *first, struct span list)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_archive_ struct cds_archive archive = { 0 };
	int r = take_turn(first, &lock);

	if (r < 0)
		return r;
	r = dump(first, &lock, list, &archive);
	return r < 0 ? r : store_add(&first->ctx, first->cache, first->app, &archive, NULL);
}

/* A run that never reached its main class, or whose jars were swapped under it, teaches nothing. */
static bool read_recording(const struct first_run *first, struct buffer *list)
{
	const struct app *app = first->app;
	struct stat layer;

	if (app_check_unchanged(app) < 0 || !cache_trusts(first->recording))
		return false;
	if (first->kind == JSA_DYNAMIC &&
	    (fstat(first->jvm.layer, &layer) < 0 || layer.st_size == 0))
		return false;
	return train_read(first->recording,
			  first->kind == JSA_DYNAMIC || app->release->records_by_log, list) >= 0 &&
	       list->size > 0 &&
	       (!app->main_class || classlist_has(buffer_span(list), app->main_class));
}

static void await_jvm(struct first_run *first)
{
	if (first->kind != JSA_DYNAMIC) {
		background_await(first->jvm.pid, LIST_WAIT);
	} else if (background_await(first->jvm.pid, LAYER_WAIT) < 0) {
		claim_finish(&first->claim);
		background_await(first->jvm.pid, UINT_MAX);
	}
}

/* If this process is killed, it leaves the recording and no marker, so the next run tries again. */
static void work(void *data)
{
	struct first_run *first = data;
	_cleanup_buffer_ struct buffer list = { 0 };
	int r = 0;

	if (first->jvm.pid)
		await_jvm(first);
	if (read_recording(first, &list)) {
		r = make_archive(first, buffer_span(&list));
		outcome_save(&first->outcome, r);
	}
	if (r != -EINTR || first->kind == JSA_DYNAMIC)
		unlink(first->recording);
	cache_trim(&first->ctx, first->cache, first->cache->limit);
	claim_finish(&first->claim);
}

/* A JVM that cannot map its base archive refuses to start when it is asked for a layer. */
static int probe_base(struct first_run *first)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	struct cause cause;
	int r = lock_acquire(&first->ctx, first->recording, &lock);

	if (r < 0)
		return r;
	r = dump_directory_open(&first->ctx, first->app, &lock, &dir);
	if (r < 0)
		return r;
	r = dump_directory_java(
		&dir, "",
		(const char *[]){ "-Xshare:on",
				  dump_has_main_module(first->app) ? "--dry-run" : "-version",
				  NULL },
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

static int add_options(struct first_run *first, struct strings *options)
{
	_cleanup_close_ int fd = -1;
	int r = first->kind == JSA_DYNAMIC ? probe_base(first) : 0;

	if (r < 0)
		return r;
	/* A log that cannot be opened stops the JVM. */
	fd = open(first->recording, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (fd < 0)
		return log_errno(&first->ctx, last_error(), first->recording);
	if (first->kind != JSA_DYNAMIC)
		return strings_take(options, train_option(first->app, first->recording));
	r = add_layer_option(first, options);
	return r < 0 ? r : strings_take(options, class_log_option(first->recording));
}

static int start_worker(struct first_run *first)
{
	int *layer = first->kind == JSA_DYNAMIC ? &first->jvm.layer : NULL;

	return background_start(work, first, (int *[]){ &first->claim.fd, layer, NULL });
}

/* The claim is held. */
static int start(const struct context *ctx, struct first_run *first, struct strings *options,
		 enum first_run_state *state)
{
	int r;

	/* The end of a container or a service takes the background process with it. */
	if (first->kind != JSA_DYNAMIC && file_size(first->recording) > 0) {
		log_info(ctx, "making an archive from %s", first->recording);
		*state = FIRST_RUN_BUSY;
		first->jvm.pid = 0;
		return start_worker(first);
	}

	r = add_options(first, options);
	if (r < 0) {
		outcome_save(&first->outcome, r);
		return r == -ENOMEM ? r : 0;
	}
	log_info(ctx, "recording this run in %s", first->recording);
	*state = FIRST_RUN_RECORDING;
	return start_worker(first);
}

int first_run_start(const struct context *ctx, const struct cache *cache, const struct app *app,
		    enum jsa_kind kind, struct starting_jvm jvm, struct strings *options,
		    enum first_run_state *state)
{
	_cleanup_(first_run_release) struct first_run first = { cache, app, kind, .jvm = jvm };
	/* A list suits any run of the same jars, and a log only the layer of its own run. */
	struct digest run = digest_of((struct span){ (const uint8_t *)&jvm.pid, sizeof(jvm.pid) });
	struct digest identity;
	int r = app_identity(app, kind, &identity);

	first.outcome = (struct outcome){ cache, identity, .program = app->command->main };
	first.ctx = outcome_context(&first.outcome);
	first.recording = kind == JSA_DYNAMIC ? cache_path(cache, identity, &run, ".log")
					      : cache_path(cache, identity, NULL, ".list");
	if (r < 0 || !first.recording)
		return -ENOMEM;

	r = claim_take(cache, identity, &first.claim);
	*state = r == -EBUSY ? FIRST_RUN_BUSY : FIRST_RUN_FAILED;
	if (r < 0)
		return r == -EBUSY ? 0 : log_errno(ctx, r, cache->directory);

	if (outcome_allows_dump(ctx, &first.outcome))
		r = start(ctx, &first, options, state);
	if (r < 0 || *state == FIRST_RUN_FAILED)
		claim_finish(&first.claim);
	return r;
}

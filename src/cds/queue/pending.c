#include "cds/queue/pending.h"

#include <signal.h>
#include <sys/resource.h>

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "cds/cache/store.h"
#include "cds/cache/trim.h"
#include "cds/dump/dump.h"
#include "cds/queue/live.h"
#include "cds/queue/outcome.h"
#include "cds/queue/room.h"

enum {
	QUEUE_WAIT_SECONDS = 900,
	JOB_MAX_SIZE = 16 << 20,
	/* About what a dump takes on the disk. */
	ROOM_FOR_JDK = 16 << 20,
	ROOM_PER_LINE = 5000,
};

int pending_load_file(const char *path, struct dump_job *job)
{
	_cleanup_strings_ struct strings fields = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = cache_trusts(path) ? file_load(path, JOB_MAX_SIZE, &text) : -ENOENT;

	for (struct span rest = buffer_span(&text); r >= 0 && rest.size > 0;)
		r = strings_take(&fields, span_dup(span_split(&rest, '\0')));
	if (r >= 0)
		r = dump_job_read(job, &fields);
	return r < 0 && r != -ENOMEM ? -ENOENT : r;
}

int pending_load(const struct cache *cache, struct digest key, struct dump_job *job)
{
	_cleanup_free_ char *path = cache_path(cache, key, NULL, SUFFIX_PENDING);

	return path ? pending_load_file(path, job) : -ENOMEM;
}

int pending_save_list(const struct cache *cache, const struct dump_job *job, struct span list)
{
	return history_save_text(&silent_context, cache, job->key, SUFFIX_LIST, list);
}

int pending_save_layer(const struct cache *cache, const struct dump_job *job, const char *layer)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	int r = mapping_open(layer, &file);

	return r < 0 ? r
		     : history_save_text(&silent_context, cache, job->key, SUFFIX_LAYER,
					 file.bytes);
}

int pending_save(const struct cache *cache, const struct dump_job *job)
{
	_cleanup_strings_ struct strings fields = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = dump_job_write(job, &fields);

	for (size_t i = 0; i < fields.count; i++) {
		buffer_append(&text, span_of(fields.items[i]));
		buffer_append_byte(&text, '\0');
	}
	return r < 0 || text.failed ? -ENOMEM
				    : history_save_text(&silent_context, cache, job->key,
							SUFFIX_PENDING, buffer_span(&text));
}

static void remove_job(const struct cache *cache, struct digest key)
{
	static const char *const suffixes[] = { SUFFIX_PENDING, SUFFIX_LIST, SUFFIX_LAYER };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		_cleanup_free_ char *path = cache_path(cache, key, NULL, suffixes[i]);

		if (path)
			unlink(path);
	}
}

struct pending_dump {
	const struct cache *cache;
	struct dump_job *job;
	bool in_background;
	struct context ctx;
	struct buffer errors, warnings;
	struct buffer list;
	struct cds_archive archive;
	char *path; /* of the new archive */
};

static void pending_dump_release(struct pending_dump *dump)
{
	buffer_release(&dump->errors);
	buffer_release(&dump->warnings);
	buffer_release(&dump->list);
	cds_archive_release(&dump->archive);
	free(dump->path);
}

static void collect(void *data, enum log_level level, const char *message)
{
	struct pending_dump *dump = data;

	if (level != LEVEL_INFO)
		buffer_printf(level == LEVEL_ERROR ? &dump->errors : &dump->warnings, "%s\n",
			      message);
}

/* Dumps take turns, so that many first runs at once cost the machine one JVM. */
static int take_turn(struct pending_dump *dump, struct lock *lock)
{
	_cleanup_free_ char *queue = path_join(dump->cache->directory, "dump");
	int r;

	alarm(dump->in_background ? QUEUE_WAIT_SECONDS : 0);
	r = queue ? lock_acquire(&dump->ctx, queue, lock) : -ENOMEM;
	alarm(0);
	return r >= 0 && dump->in_background && room_has_run_out() ? -EINTR : r;
}

/* The limit holds while the dump runs: the cache makes room first, and no file can outgrow it. */
static int keep_to_limit(const struct pending_dump *dump)
{
	uint64_t limit = dump->cache->limit;
	uint64_t room = ROOM_FOR_JDK;
	struct rlimit size;

	for (struct span list = buffer_span(&dump->list); list.size > 0; span_split(&list, '\n'))
		room += ROOM_PER_LINE;
	signal(SIGXFSZ, SIG_IGN);
	if (getrlimit(RLIMIT_FSIZE, &size) == 0) {
		/* The heap of that collector is a file too. */
		size.rlim_cur = strings_contain(&dump->job->app.flags.layout, "-XX:+UseZGC")
					? size.rlim_max
					: MIN(size.rlim_max, limit);
		setrlimit(RLIMIT_FSIZE, &size);
	}
	return cache_trim(&dump->ctx, dump->cache, limit - MIN(room, limit));
}

static int make_archive(struct pending_dump *dump, const struct lock *lock)
{
	const struct dump_job *job = dump->job;
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	_cleanup_free_ char *layer = cache_path(dump->cache, job->key, NULL, SUFFIX_LAYER);
	_cleanup_free_ char *log = cache_path(dump->cache, job->key, NULL, SUFFIX_LIST);
	int r = layer && log ? keep_to_limit(dump) : -ENOMEM;

	if (r >= 0)
		r = dump_directory_open(&dump->ctx, &job->app, lock, &dir);
	if (r < 0)
		return r;
	dir.must_stop = dump->in_background ? room_has_run_out : NULL;
	if (job->kind == JSA_DYNAMIC)
		return cache_trusts(layer) ? dump_adopt(&dir, JSA_DYNAMIC, layer, log, FOR_CACHE,
							&dump->archive)
					   : -ESTALE;
	dump->archive.record.class_list_digest = digest_of(buffer_span(&dump->list));
	return dump_from_list(&dir, (enum jsa_kind)job->kind, buffer_span(&dump->list), FOR_CACHE,
			      &dump->archive);
}

/* Keeps what the new archive was made from, and removes the one that it replaces. */
static int keep_sources(const struct pending_dump *dump)
{
	const struct dump_job *job = dump->job;
	_cleanup_buffer_ struct buffer jars = { 0 };
	int r = history_save_text(&dump->ctx, dump->cache, job->key, SUFFIX_CLASSES,
				  buffer_span(&dump->list));

	ext_jars_write(&job->ext, &jars);
	if (r >= 0 && job->app.ext)
		r = jars.failed ? -ENOMEM
				: history_save_text(&dump->ctx, dump->cache, job->key,
						    SUFFIX_EXT_JARS, buffer_span(&jars));
	if (r < 0 || !job->archive || streq(job->archive, dump->path) ||
	    !path_within(job->archive, dump->cache->directory))
		return r;
	return cache_remove(&dump->ctx, job->archive);
}

static int store(struct pending_dump *dump)
{
	struct cds_record *record = &dump->archive.record;
	int r;

	free(record->name);
	record->name = strdup(dump->job->name);
	record->history_key = dump->job->key;
	r = record->name ? store_add(&dump->ctx, dump->cache, &dump->job->app, &dump->archive,
				     &dump->path)
			 : -ENOMEM;
	if (r >= 0 && dump->job->kind != JSA_DYNAMIC)
		r = keep_sources(dump);
	return r < 0 ? r : cache_trim_program(&dump->ctx, dump->cache, record);
}

static int run_dump(struct pending_dump *dump)
{
	struct dump_job *job = dump->job;
	_cleanup_lock_ struct lock lock = { 0 };
	const struct digest wanted = job->identity;
	struct cause cause;
	int r = take_turn(dump, &lock);

	if (r >= 0)
		r = history_load_text(dump->cache, job->key, SUFFIX_LIST, &dump->list);
	if (r < 0)
		return r;
	if (dump->list.size == 0 || dump_job_open(job, dump->cache, &cause) < 0 ||
	    !digest_equal(job->identity, wanted))
		return -ESTALE;
	r = make_archive(dump, &lock);
	if (r >= 0)
		return store(dump);
	return r != -EINTR && app_check_unchanged(&job->app) == -ESTALE ? -ESTALE : r;
}

/* RESULT is that of the dump. */
static void note_outcome(const struct pending_dump *dump, int result)
{
	const struct dump_job *job = dump->job;
	enum jsa_kind kind = (enum jsa_kind)job->kind;
	struct digest identity;
	struct history history;

	outcome_set_failure(dump->cache, job->key, kind, job->name,
			    result < 0 ? buffer_text(&dump->errors) : NULL);
	if (result >= 0 && dump->warnings.size > 0 && app_identity(&job->app, kind, &identity) >= 0)
		outcome_decline(dump->cache, identity, job->name, buffer_text(&dump->warnings));
	history_load(dump->cache, job->key, &history);
	history_note_dump(&history, &job->lesson, result >= 0);
	history_save(dump->cache, job->key, &history);
}

/* A dump inherits these from its program, and needs more of each than most programs do. */
static bool has_limits_of_its_own(void)
{
	static const int resources[] = { RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU };
	struct rlimit limit;

	for (size_t i = 0; i < ARRAY_SIZE(resources); i++)
		if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
			return true;
	return false;
}

static void dump_job(const struct cache *cache, struct dump_job *job, bool in_background)
{
	_cleanup_(pending_dump_release) struct pending_dump dump = { cache, job,
								     .in_background =
									     in_background };
	int r;

	dump.ctx = (struct context){ .log = collect, .data = &dump };
	r = run_dump(&dump);
	if (r == -EINTR || (r == -ESTALE && in_background))
		return;
	if (r < 0 && in_background && has_limits_of_its_own()) {
		job->why = strdup("its dump failed under the program's 'ulimit -v', -d or -t");
		pending_save(cache, job);
		return;
	}
	if (r != -ESTALE)
		note_outcome(&dump, r);
	remove_job(cache, job->key);
	cache_trim(&silent_context, cache, cache->limit);
}

void pending_dump_in_background(const struct cache *cache, struct dump_job *job)
{
	dump_job(cache, job, true);
}

struct awaited_dump {
	const struct cache *cache;
	struct dump_job *job;
};

/* In a child, since a dump sets limits on its process, and may be killed. */
static bool dump_awaited(const void *data)
{
	const struct awaited_dump *dump = data;

	dump_job(dump->cache, dump->job, false);
	return true;
}

static int await_all(const struct cache *cache)
{
	_cleanup_strings_ struct strings recordings = { 0 };
	_cleanup_strings_ struct strings claims = { 0 };
	int r;

	cache_await_helpers(cache);
	r = cache_list(cache, SUFFIX_RECORDING, &recordings);
	for (size_t i = 0; i < recordings.count; i++)
		live_recording_await(recordings.items[i]);
	cache_await_helpers(cache);
	if (r >= 0)
		r = cache_list(cache, SUFFIX_CLAIM, &claims);
	for (size_t i = 0; i < claims.count; i++)
		claim_is_held(claims.items[i], true);
	return r;
}

/* A job is read again under its claim, since another process may be finishing it. */
static int finish(const struct context *ctx, const struct cache *cache, const char *path)
{
	_cleanup_dump_job_ struct dump_job job = { 0 };
	_cleanup_(claim_finish) struct claim claim = { 0 };
	struct cause cause;
	int r = pending_load_file(path, &job);

	if (r >= 0 && cache_check_room(cache, &cause) < 0) {
		log_warning(ctx, "%s: its dump stays pending: %s", job.name, cause.text);
		return 0;
	}
	if (r >= 0)
		r = claim_await(cache, job.key, &claim);
	dump_job_release(&job);
	if (r >= 0)
		r = pending_load_file(path, &job);
	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(ctx, r, path);
	process_try(dump_awaited, &(struct awaited_dump){ cache, &job }, 0);
	if (file_exists(path))
		log_warning(ctx, "%s: its dump was killed, and stays pending", job.name);
	return 0;
}

int pending_finish_all(const struct context *ctx, const struct cache *cache)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = await_all(cache);

	if (r >= 0)
		r = cache_list(cache, SUFFIX_PENDING, &paths);
	if (r < 0)
		return log_errno(ctx, r, cache->directory);
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = finish(ctx, cache, paths.items[i]);
	return r;
}

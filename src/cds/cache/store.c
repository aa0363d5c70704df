#include "cds/cache/store.h"

#include <fcntl.h>
#include <time.h>

#include "base/text.h"
#include "cds/cache/trim.h"

enum {
	/* A use is noted no more often than this, in seconds. */
	USE_PRECISION = 600
};

void stored_release(struct stored *stored)
{
	if (stored->path)
		file_close(&stored->file);
	free(stored->path);
	cds_record_release(&stored->record);
	*stored = (struct stored){ 0 };
}

char *store_path(const struct cache *cache, const struct app *app, enum jsa_kind kind)
{
	struct digest identity;

	return app_identity(app, kind, &identity) < 0
		       ? NULL
		       : cache_path(cache, identity, NULL, SUFFIX_ARCHIVE);
}

static bool has_stamp(const char *path, struct digest stamp)
{
	struct stat status;

	return stat(path, &status) == 0 && digest_equal(stat_digest(&status), stamp);
}

static int note_checked(const struct context *ctx, const char *path,
			const struct cds_record *record)
{
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lock_acquire(ctx, path, &lock);

	return r >= 0 && has_stamp(path, record->checked_stat_digest)
		       ? cds_record_save(ctx, record, path)
		       : r;
}

static int load_record(const char *path, const struct app *app, struct cds_record *record,
		       struct cause *cause)
{
	_cleanup_free_ char *beside = text_format("%s" RECORD_SUFFIX, path);
	int r;

	if (!beside)
		return -ENOMEM;
	if (!cache_trusts(path) || (file_exists(beside) && !cache_trusts(beside)))
		return cause_set(cause, -EPERM, "others could have written it");
	r = cds_record_load(record, path, cause);
	return r < 0 ? r : cds_record_match(record, app, cause);
}

/* The mtime of the record tells the cache which archives to keep. */
void store_note_use(const struct context *ctx, const struct stored *found)
{
	_cleanup_free_ char *beside =
		found->path ? text_format("%s" RECORD_SUFFIX, found->path) : NULL;
	struct stat status;

	if (!beside || found->cache->read_only)
		return;
	if (found->read_whole && cache_has_room(found->cache))
		note_checked(ctx, found->path, &found->record);
	if (stat(beside, &status) == 0 && time(NULL) - status.st_mtime > USE_PRECISION)
		utimensat(AT_FDCWD, beside, NULL, 0);
}

/* A damaged archive would crash the JVM. */
static int check_sound(struct stored *found, struct cause *cause)
{
	struct digest digest;
	struct stat status;
	int r;

	if (fstat(found->file.fd, &status) < 0)
		return cause_errno(cause, last_error());
	found->read_whole = !digest_equal(stat_digest(&status), found->record.checked_stat_digest);
	found->record.checked_stat_digest = stat_digest(&status);
	if (!found->read_whole)
		return 0;
	r = digest_file(&found->file, &digest);
	if (r < 0)
		return cause_errno(cause, r);
	return digest_equal(digest, found->record.archive_digest)
		       ? 0
		       : cause_set(cause, -EBADMSG, "damaged: it is not what its record describes");
}

static int find_in(const struct context *ctx, const struct cache *cache, const struct app *app,
		   enum jsa_kind kind, struct stored *found)
{
	_cleanup_free_ char *path = NULL;
	struct cause cause;
	int r;

	if (found->path || !cache->directory)
		return 0;
	path = store_path(cache, app, kind);
	if (!path || file_open(path, &found->file) < 0)
		return path ? 0 : -ENOMEM;
	found->path = TAKE_PTR(path);
	found->cache = cache;
	r = load_record(found->path, app, &found->record, &cause);
	if (r >= 0)
		r = check_sound(found, &cause);
	if (r >= 0 || r == -ENOMEM)
		return r;
	log_info(ctx, "%s: %s", found->path, cause.text);
	stored_release(found);
	return 0;
}

int store_find(const struct context *ctx, const struct cache *user, const struct cache *system,
	       const struct app *app, enum jsa_kind kind, struct stored *found)
{
	/* A package may name only a class path, and its archive then serves every program there. */
	struct app any_main = *app;
	int r = find_in(ctx, user, app, kind, found);

	any_main.main_class = NULL;
	if (r >= 0)
		r = find_in(ctx, system, app, kind, found);
	return r < 0 || app->command->kind != MAIN_CLASS
		       ? r
		       : find_in(ctx, system, &any_main, kind, found);
}

/* The lock is held, so the file is still the one that was just written. */
static int save_checked(const struct context *ctx, struct cds_archive *archive,
			const struct lock *lock)
{
	struct stat status;
	int r;

	/* An identical file that others can write must not be kept. */
	if (!cache_trusts(lock->target))
		unlink(lock->target);
	r = cds_archive_save(ctx, archive, lock, 0444);
	if (r < 0)
		return r;
	if (stat(lock->target, &status) < 0)
		return log_errno(ctx, last_error(), lock->target);
	archive->record.checked_stat_digest = stat_digest(&status);
	return cds_record_save(ctx, &archive->record, lock->target);
}

int store_add(const struct context *ctx, const struct cache *cache, const struct app *app,
	      struct cds_archive *archive, char **path)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_free_ char *target = store_path(cache, app, archive->record.kind);
	int r;

	if (!target)
		return -ENOMEM;
	if (archive->bytes.size >= cache->limit - cache->limit / 64)
		return log_error(
			ctx, -EFBIG,
			"the archive would not fit in JVMDB_CDS_LIMIT, or the system's cache-limit");
	r = cache_trim(ctx, cache, cache->limit - archive->bytes.size);
	if (r < 0)
		return r;
	r = lock_acquire(ctx, target, &lock);
	if (r < 0)
		return r;
	r = save_checked(ctx, archive, &lock);
	if (r < 0)
		return r;
	if (path)
		*path = TAKE_PTR(target);
	return cache_trim(ctx, cache, cache->limit);
}

#include "cds/cache/store.h"

#include <fcntl.h>
#include <time.h>

#include "base/text.h"
#include "cds/cache/trim.h"

enum {
	/* A use is noted no more often than this, in seconds. */
	USE_PRECISION = 600
};

struct search {
	const struct context *ctx;
	const struct app *app;
	struct digest identity;
};

static char *archive_path(const struct cache *cache, const struct app *app, struct digest identity,
			  bool fixed)
{
	struct digest place;

	if (app_paths_digest(app, fixed, &place) < 0)
		return NULL;
	return cache_path(cache, identity, &place, SUFFIX_ARCHIVE);
}

static bool has_stamp(const char *path, struct digest stamp)
{
	struct stat status;

	return stat(path, &status) == 0 && digest_equal(stat_digest(&status), stamp);
}

/* Saves later runs from reading the whole archive. */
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
static void note_use(const char *path)
{
	_cleanup_free_ char *beside = text_format("%s" RECORD_SUFFIX, path);
	struct stat status;

	if (beside && stat(beside, &status) == 0 && time(NULL) - status.st_mtime > USE_PRECISION)
		utimensat(AT_FDCWD, beside, NULL, 0);
}

/* A damaged archive would crash the JVM. */
static int map_sound(const char *path, const struct cds_record *record, struct mapping *file,
		     struct cause *cause)
{
	int r = mapping_open(path, file);

	if (r < 0)
		return cause_errno(cause, r);
	if (!digest_equal(digest_of(file->bytes), record->archive_digest))
		return cause_set(cause, -EBADMSG, "damaged: it is not what its record describes");
	return 0;
}

static int pass_over(const struct search *search, int error, const char *path,
		     const struct cause *cause)
{
	if (error == -ENOMEM)
		return error;
	log_info(search->ctx, "%s: %s", path, cause->text);
	return -ENOENT;
}

/* Gives -ENOENT unless the archive at PATH can be used as it is. */
static int check_archive(const struct search *search, const struct cache *cache, const char *path,
			 struct stored *found)
{
	_cleanup_cds_record_ struct cds_record record = { 0 };
	_cleanup_mapping_ struct mapping file = { 0 };
	struct cause cause;
	struct stat status;
	int r;

	if (stat(path, &status) < 0 || access(path, R_OK) < 0)
		return -ENOENT;
	r = load_record(path, search->app, &record, &cause);
	if (r < 0)
		return pass_over(search, r, path, &cause);
	found->read_whole = !digest_equal(stat_digest(&status), record.checked_stat_digest);
	r = found->read_whole ? map_sound(path, &record, &file, &cause) : 0;
	if (r < 0)
		return pass_over(search, r, path, &cause);

	record.checked_stat_digest = stat_digest(&status);
	if (found->read_whole && cache_has_room(cache))
		note_checked(search->ctx, path, &record);
	found->record = record;
	record = (struct cds_record){ 0 };
	return 0;
}

static int find_ready(const struct search *search, const struct cache *cache, struct stored *found)
{
	for (int fixed = 0; cache->directory && !found->path && fixed <= 1; fixed++) {
		_cleanup_free_ char *path =
			archive_path(cache, search->app, search->identity, fixed);

		int r = path ? check_archive(search, cache, path, found) : -ENOMEM;

		if (r == -ENOENT)
			continue;
		if (r < 0)
			return r;
		if (!cache->read_only)
			note_use(path);
		found->path = TAKE_PTR(path);
	}
	return 0;
}

static bool can_rebind(const struct cds_record *record, const struct app *app)
{
	for (size_t i = 0; i < record->slots.count; i++)
		if (record->slots.items[i] != NO_JAR &&
		    jar_stays_out(cds_record_jar(record, app, (size_t)record->slots.items[i])))
			return false;
	return record->slots.count > 0;
}

/* Makes ARCHIVE a copy of the one at PATH, bound to the application. */
static int rebind_copy(const struct app *app, const char *path, struct cds_archive *archive,
		       struct cause *cause)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_jsa_ struct jsa jsa = { 0 };
	int r = load_record(path, app, &archive->record, cause);

	if (r < 0)
		return r;
	if (!can_rebind(&archive->record, app))
		return cause_set(cause, -ESTALE, "it cannot be bound to these jars");
	r = map_sound(path, &archive->record, &file, cause);
	if (r < 0)
		return r;
	r = jsa_open(&jsa, file.bytes, cause);
	return r < 0 ? r
		     : bind_archive(&jsa, app, (struct bind_options){ .any_mtime = true }, archive,
				    cause);
}

static int find_moved(const struct search *search, const struct cache *from,
		      const struct cache *into, struct stored *found)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = from->directory && !found->path
			? cache_list(from, &search->identity, SUFFIX_ARCHIVE, &paths)
			: 0;

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	for (size_t i = 0; i < paths.count; i++) {
		_cleanup_archive_ struct cds_archive archive = { 0 };
		struct cause cause;

		r = rebind_copy(search->app, paths.items[i], &archive, &cause);
		if (r < 0 && pass_over(search, r, paths.items[i], &cause) == -ENOENT)
			continue;
		if (r < 0)
			return r;
		log_info(search->ctx, "rebinding %s", paths.items[i]);
		r = store_add(search->ctx, into, search->app, &archive, &found->path);
		found->record = archive.record;
		archive.record = (struct cds_record){ 0 };
		return r;
	}
	return 0;
}

/* A package may name only a class path, and its archive then serves every program there. */
static int find_for_any_main(const struct context *ctx, const struct cache *cache, struct app app,
			     enum jsa_kind kind, struct stored *found)
{
	struct search search = { .ctx = ctx, .app = &app };
	int r;

	if (found->path || !cache->directory || app.command->kind != MAIN_CLASS)
		return 0;
	app.main_class = NULL;
	r = app_identity(&app, kind, &search.identity);
	return r < 0 ? r : find_ready(&search, cache, found);
}

int store_find(const struct context *ctx, const struct cache *user, const struct cache *system,
	       const struct app *app, enum jsa_kind kind, struct stored *found)
{
	struct search search = { .ctx = ctx, .app = app };
	int r = app_identity(app, kind, &search.identity);

	if (r < 0)
		return r;
	r = find_ready(&search, user, found);
	if (r < 0)
		return r;
	r = find_ready(&search, system, found);
	if (r < 0)
		return r;
	r = find_for_any_main(ctx, system, *app, kind, found);
	if (r < 0 || found->path || !cache_has_room(user))
		return r;
	r = find_moved(&search, user, user, found);
	return r < 0 ? r : find_moved(&search, system, user, found);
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
	r = cds_archive_save(ctx, archive, lock);
	if (r < 0)
		return r;
	if (stat(lock->target, &status) < 0)
		return log_errno(ctx, last_error(), lock->target);
	archive->record.checked_stat_digest = stat_digest(&status);
	return cds_record_save(ctx, &archive->record, lock->target);
}

int store_path(const struct cache *cache, const struct app *app, const struct cds_archive *archive,
	       char **path)
{
	struct digest identity;
	int r = app_identity(app, archive->record.kind, &identity);

	if (r < 0)
		return r;
	*path = archive_path(cache, app, identity, archive->record.slots.count == 0);
	return *path ? 0 : -ENOMEM;
}

int store_add(const struct context *ctx, const struct cache *cache, const struct app *app,
	      struct cds_archive *archive, char **path)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_free_ char *target = NULL;
	int r = store_path(cache, app, archive, &target);

	if (r < 0)
		return r;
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

#include "jmods/strip.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "jmods/packaged.h"
#include "jmods/prove.h"
#include "jmods/survey.h"

enum {
	LARGE_RECORD_SIZE = 1 << 20,
	LARGE_RECORD_PERCENT = 5,
};

struct job {
	const struct install *install;
	bool lean;
	struct lock jmods_lock;
	struct packaged packaged;
	struct strings paths;      /* as for a survey */
	ARRAY(struct stat) before; /* of each path, when the work began */
};

static void job_release(struct job *job)
{
	lock_release(&job->jmods_lock);
	packaged_release(&job->packaged);
	strings_release(&job->paths);
	free(job->before.items);
}

static int lock_jmods(const struct install *install, struct lock *lock)
{
	_cleanup_free_ char *path = path_join(install->files.home, "jmods");

	return path ? lock_acquire(install->ctx, path, lock) : -ENOMEM;
}

static int job_open(struct job *job)
{
	const struct install *install = job->install;
	_cleanup_lock_ struct lock abandoned = { 0 };
	int r = lock_jmods(install, &job->jmods_lock);

	if (r >= 0)
		r = lock_tidy(install->ctx, install->record_path);
	/* Taking the lock of a run that was killed clears what that left. */
	if (r >= 0 && lock_exists(install->record_path))
		r = lock_acquire(install->ctx, install->record_path, &abandoned);
	if (r >= 0)
		r = packaged_scan(install, NULL, &job->packaged);
	if (r >= 0)
		r = packaged_paths(install, &job->packaged, &job->paths);
	for (size_t i = 0; r >= 0 && i < job->paths.count; i++) {
		const char *path = job->paths.items[i];
		struct stat *status = ARRAY_ADD(&job->before);

		if (!status)
			return -ENOMEM;
		if (*path && stat(path, status) < 0)
			return log_errno(install->ctx, last_error(), path);
	}
	return r;
}

static void log_nothing(void *data, enum log_level level, const char *message)
{
	(void)data;
	(void)level;
	(void)message;
}

/* Returns 1 if the record at hand holds what a new one, made from these jmods, would lose. */
static int record_is_precious(const struct job *job)
{
	static const struct context quiet = { .log = log_nothing };
	struct install install = *job->install;
	_cleanup_source_ struct source source = { &install, .kind = SOURCE_RECORD };
	struct cause cause;
	int r;

	if (!file_exists(install.record_path))
		return 0;
	r = record_load(&install, &source.record, &cause);
	if (r == -EBADMSG || r == -ENOEXEC)
		return 0;
	if (r < 0)
		return log_cause(install.ctx, r, install.record_path, &cause);
	if (record_is_lean(&source.record))
		return 0;

	r = job->packaged.state == PACKAGED_ORIGINAL
		    ? record_is_of(&install, &source.record, &job->paths)
		    : 0;
	if (r != 0)
		return MIN(r, 0);
	install.ctx = &quiet;
	r = source_verify(&source);
	return r == -ENOMEM || r == -EINTR ? r : r == 0;
}

/* Returns 1 if a new record is to be made, or 0. */
static int should_record(const struct job *job)
{
	const struct packaged *packaged = &job->packaged;
	int r;

	if (packaged->lacking || packaged->state == PACKAGED_STALE ||
	    (packaged->state == PACKAGED_RESTORED && !(packaged->stamp.flags & STAMP_ORIGINAL)))
		return 0;
	r = record_is_precious(job);
	return r < 0 ? r : r == 0;
}

static void warn_if_large(const struct job *job, const struct record *record)
{
	const struct entry *largest = NULL;
	struct stat status;
	off_t total = 0;

	for (size_t i = 0; i < record->modules.count; i++) {
		const struct module *rows = &record->modules.items[i].rows;

		total += job->before.items[i].st_size;
		for (size_t j = 0; j < rows->entries.count; j++)
			if (!largest || rows->entries.items[j].data.size > largest->data.size)
				largest = &rows->entries.items[j];
	}
	if (!largest || stat(job->install->record_path, &status) < 0)
		return;
	log_info(job->install->ctx, "%s: %jd kB, for %jd kB of jmods", job->install->record_path,
		 (intmax_t)status.st_size / 1000, (intmax_t)total / 1000);
	if (job->lean || status.st_size < LARGE_RECORD_SIZE ||
	    status.st_size < total / 100 * LARGE_RECORD_PERCENT)
		return;
	log_warning(
		job->install->ctx,
		"%s: large, at %jd kB: the jmods hold much that is not installed, above all in %s",
		job->install->record_path, (intmax_t)status.st_size / 1000, largest->name);
	log_warning(
		job->install->ctx,
		"if that is debug information you can do without, pass --lean; if it is in another tree, --tree");
}

static int make_record(struct job *job)
{
	const struct install *install = job->install;
	const struct survey survey = { install, job->lean ? SURVEY_LEAN : SURVEY_FULL,
				       .jmods = &job->paths };
	_cleanup_free_ char *lib = path_directory(install->record_path);
	_cleanup_record_ struct record record = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lib ? survey_run(&survey, &record) : -ENOMEM;

	/* The JDK's own tree may hold nothing but the jmods. */
	if (r >= 0 && mkdir(lib, 0755) == 0)
		chmod(lib, 0755);
	if (r >= 0)
		r = lock_acquire(install->ctx, install->record_path, &lock);
	if (r >= 0)
		r = record_save(install->ctx, &record, &lock);
	if (r >= 0)
		warn_if_large(job, &record);
	return r;
}

static int explain_no_record(const struct job *job)
{
	const struct packaged *packaged = &job->packaged;
	const struct context *ctx = job->install->ctx;

	if (packaged->restored.count > 0)
		return log_error(
			ctx, -ENOENT,
			"%s: restored jmods, not the originals, and there is no " RECORD_NAME,
			packaged->path);
	if (packaged->real.count > 0)
		return log_error(
			ctx, -ENOENT,
			"%s: %s" JMOD_SUFFIX
			" is missing, and a record needs every module of the image; reinstall the JDK",
			packaged->path, packaged->lacking);
	return log_error(ctx, -ENOENT, "%s: no jmods to record", job->install->files.home);
}

/* Restored jmods are known by their stamp, and need only that the source still works. */
static int prove(struct job *job, bool recorded, bool stripping)
{
	const struct packaged *packaged = &job->packaged;
	_cleanup_source_ struct source source = { 0 };
	bool derived = packaged->restored.count > 0 && !recorded;
	int r = source_open(job->install, false, &source);

	if (r < 0)
		return r;
	if (source.kind != SOURCE_RECORD &&
	    (packaged->real.count > 0 || (derived && (packaged->stamp.flags & STAMP_FROM_RECORD)) ||
	     (source.kind == SOURCE_BARE && !(derived && stripping))))
		return explain_no_record(job);
	if (source.kind == SOURCE_RUNTIME_LINK)
		log_info(job->install->ctx, "%s: built with JEP 493, so it needs no record",
			 job->install->files.home);

	for (size_t i = 0; derived && i < job->paths.count; i++)
		if (strings_search(&packaged->restored, path_name(job->paths.items[i])))
			job->paths.items[i][0] = '\0';
	r = recorded ? 0 : source_verify(&source);
	if (r >= 0 && source.kind == SOURCE_RECORD)
		r = prove_jmods(&source, &job->paths);
	if (r == -EBADE && !recorded)
		log_message(job->install->ctx, LEVEL_ERROR,
			    "%s is sound and was kept; remove it to record these jmods instead",
			    job->install->record_path);
	return r;
}

static int record_and_prove(struct job *job, bool stripping)
{
	int recorded = should_record(job);
	int r = recorded > 0 ? make_record(job) : recorded;

	return r < 0 ? r : prove(job, recorded > 0, stripping);
}

int jmods_record(const struct install *install, bool lean)
{
	_cleanup_(job_release) struct job job = { install, .lean = lean };
	int r = job_open(&job);

	return r < 0 ? r : record_and_prove(&job, false);
}

static int refuse_links(const struct job *job)
{
	const char *directory = job->jmods_lock.target;
	const struct strings *names = &job->packaged.real;

	for (size_t i = 0; i <= names->count; i++) {
		_cleanup_free_ char *path =
			i == 0 ? strdup(directory) : path_join(directory, names->items[i - 1]);

		if (!path)
			return -ENOMEM;
		if (is_symlink(path))
			return log_error(
				job->install->ctx, -ELOOP,
				"%s: a symbolic link, which strip does not follow; 'jvmdb jmods record' does",
				path);
	}
	return 0;
}

static int refuse_changed(const struct job *job)
{
	for (size_t i = 0; i < job->paths.count; i++) {
		const struct stat *then = &job->before.items[i];
		const char *path = job->paths.items[i];
		struct stat now;

		if (*path &&
		    (lstat(path, &now) < 0 || now.st_ino != then->st_ino ||
		     now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
		     now.st_mtim.tv_nsec != then->st_mtim.tv_nsec))
			return log_error(job->install->ctx, -EAGAIN,
					 "%s: changed while it was being recorded; run this again",
					 path);
	}
	return 0;
}

/* A record that this run did not have to write may still be only in memory. */
static int sync_record(const struct install *install)
{
	_cleanup_free_ char *lib = path_directory(install->record_path);
	const char *const paths[] = { install->record_path, lib, install->files.home };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		_cleanup_close_ int fd = paths[i] ? open(paths[i], O_RDONLY | O_CLOEXEC) : -1;

		if (fd < 0 ? errno != ENOENT : fsync(fd) < 0)
			return log_errno(install->ctx, last_error(), install->record_path);
	}
	return 0;
}

int jmods_strip(const struct install *install, bool lean)
{
	_cleanup_(job_release) struct job job = { install, .lean = lean };
	const struct packaged *packaged = &job.packaged;
	bool real_base;
	int r = job_open(&job);

	if (r >= 0)
		r = refuse_links(&job);
	if (r >= 0)
		r = record_and_prove(&job, true);
	if (r >= 0)
		r = sync_record(install);
	if (r >= 0)
		r = refuse_changed(&job);
	if (r < 0)
		return r;

	real_base = strings_search(&packaged->real, BASE_JMOD);
	r = real_base ? 0 : packaged_remove_restored(install->ctx, packaged);
	if (r >= 0)
		r = packaged_remove(install->ctx, packaged->path, &packaged->real);
	if (r >= 0 && real_base)
		r = packaged_remove_restored(install->ctx, packaged);
	if (r < 0)
		return r;

	for (size_t i = 0; i < packaged->extra.count; i++)
		log_info(install->ctx, "%s/%s: not a module of the image, so it stays",
			 packaged->path, packaged->extra.items[i]);
	/* What else it holds stays, and it may be a mount point. */
	if (rmdir(packaged->path) < 0 && errno != ENOTEMPTY && errno != ENOENT && errno != EBUSY)
		return log_errno(install->ctx, last_error(), packaged->path);
	return 0;
}

int jmods_need_record(const struct install *install)
{
	_cleanup_(job_release) struct job job = { .install = install };
	_cleanup_record_ struct record record = { 0 };
	struct cause cause;
	int r = packaged_scan(install, NULL, &job.packaged);

	if (r < 0 || job.packaged.state != PACKAGED_ORIGINAL || job.packaged.lacking)
		return r;
	r = record_load(install, &record, &cause);
	if (r < 0)
		return r == -ENOMEM ? r : 1;
	r = packaged_paths(install, &job.packaged, &job.paths);
	if (r >= 0)
		r = record_is_of(install, &record, &job.paths);
	return r < 0 ? r : r == 0;
}

int jmods_retire(const struct install *install)
{
	_cleanup_(job_release) struct job job = { .install = install };
	int r = job_open(&job);

	if (r < 0 || job.packaged.state != PACKAGED_STALE)
		return r;
	r = packaged_remove_restored(install->ctx, &job.packaged);
	if (r < 0)
		return r;
	rmdir(job.packaged.path);
	return 1;
}

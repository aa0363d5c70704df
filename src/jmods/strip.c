#include "jmods/strip.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/path.h"
#include "jmods/module/content.h"
#include "jmods/notice.h"
#include "jmods/record/prove.h"

enum {
	LARGE_RECORD_SIZE = 1 << 20,
	LARGE_RECORD_PERCENT = 5,
};

/* A JDK's jmods, locked against any other jvmdb. */
struct locked_jmods {
	const struct install *install;
	struct record_options options;
	bool stripping;
	struct lock lock;
	struct packaged packaged;
	struct strings paths;      /* as for record_make() */
	ARRAY(struct stat) before; /* of each path, when the work began */
};

static void jmods_release(struct locked_jmods *jmods)
{
	lock_release(&jmods->lock);
	packaged_release(&jmods->packaged);
	strings_release(&jmods->paths);
	free(jmods->before.items);
}

static int stat_all(struct locked_jmods *jmods)
{
	for (size_t i = 0; i < jmods->paths.count; i++) {
		const char *path = jmods->paths.items[i];
		struct stat *status = ARRAY_ADD(&jmods->before);

		if (!status)
			return -ENOMEM;
		if (*path && stat(path, status) < 0)
			return log_errno(jmods->install->ctx, last_error(), path);
	}
	return 0;
}

static int jmods_lock(struct locked_jmods *jmods)
{
	const struct install *install = jmods->install;
	_cleanup_free_ char *path = path_join(install->files.home, "jmods");
	int r = path ? lock_acquire(install->ctx, path, &jmods->lock) : -ENOMEM;

	if (r < 0)
		return r;
	r = lock_tidy(install->ctx, install->record_path);
	if (r < 0)
		return r;
	r = packaged_scan(install, NULL, &jmods->packaged);
	if (r < 0)
		return r;
	r = packaged_paths(install, &jmods->packaged, &jmods->paths);
	return r < 0 ? r : stat_all(jmods);
}

/* Whether the record at hand holds what a new one, made from these jmods, would lose. */
static int record_is_precious(const struct locked_jmods *jmods, bool *precious)
{
	struct install install = *jmods->install;
	_cleanup_source_ struct source source = { &install, .kind = SOURCE_RECORD };
	bool same = false;
	struct cause cause;
	int r;

	*precious = false;
	if (!file_exists(install.record_path))
		return 0;
	r = record_load(&install, &source.record, &cause);
	if (r == -EBADMSG || r == -ENOEXEC)
		return 0;
	if (r < 0)
		return log_cause(install.ctx, r, install.record_path, &cause);
	if (record_is_lean(&source.record))
		return 0;

	if (jmods->packaged.state == PACKAGED_ORIGINAL)
		r = record_is_of(&install, &source.record, &jmods->paths, &same);
	if (r < 0 || same)
		return r;
	install.ctx = &silent_context;
	r = content_verify_all(&source);
	*precious = r >= 0;
	return r == -ENOMEM || r == -EINTR ? r : 0;
}

static bool can_be_recorded(const struct packaged *packaged)
{
	return !packaged->lacking && packaged->state != PACKAGED_STALE &&
	       (packaged->state != PACKAGED_RESTORED || (packaged->stamp.flags & STAMP_ORIGINAL));
}

static const char *advice_for(struct record_options options)
{
	if (options.mode == RECORD_NO_DEBUG)
		return options.configured
			       ? "it stays that large until the rest of the JDK is installed"
			       : "if that is in another tree, pass --tree; --lean leaves it out";
	return options.configured
		       ? "if that is debug information you can do without, set no-debug = yes under [jmods]"
		       : "if that is debug information you can do without, pass --no-debug; if it is in another tree, --tree; --lean leaves all of it out";
}

static uint64_t weight_of(const struct entry *entry)
{
	return entry->form == FORM_IN_JMOD ? entry->size : entry->data.size;
}

static void warn_if_large(const struct locked_jmods *jmods, const struct record *record)
{
	const struct install *install = jmods->install;
	const struct entry *largest = NULL;
	struct stat status;
	off_t total = 0;

	for (size_t i = 0; i < record->modules.count; i++) {
		const struct module *rows = &record->modules.items[i].rows;

		total += jmods->before.items[i].st_size;
		for (size_t j = 0; j < rows->entries.count; j++)
			if (!largest || weight_of(&rows->entries.items[j]) > weight_of(largest))
				largest = &rows->entries.items[j];
	}
	if (!largest || stat(install->record_path, &status) < 0)
		return;
	log_info(install->ctx, "%s: %jd kB, for %jd kB of jmods", install->record_path,
		 (intmax_t)status.st_size / 1000, (intmax_t)total / 1000);
	if (jmods->options.mode == RECORD_LEAN || status.st_size < LARGE_RECORD_SIZE ||
	    status.st_size < total / 100 * LARGE_RECORD_PERCENT)
		return;
	log_warning(
		install->ctx,
		"%s: large, at %jd kB: the jmods hold much that is not installed, above all in %s",
		install->record_path, (intmax_t)status.st_size / 1000, largest->name);
	log_warning(install->ctx, "%s", advice_for(jmods->options));
}

static int write_record(const struct locked_jmods *jmods)
{
	const struct install *install = jmods->install;
	_cleanup_free_ char *lib = path_directory(install->record_path);
	_cleanup_record_ struct record record = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lib ? record_make(install, jmods->options.mode, &jmods->paths, &record) : -ENOMEM;

	if (r < 0)
		return r;
	/* The JDK's own tree may hold nothing but the jmods. */
	if (mkdir(lib, 0755) == 0)
		chmod(lib, 0755);
	r = lock_acquire(install->ctx, install->record_path, &lock);
	if (r < 0)
		return r;
	r = record_save(install, &record, &lock);
	if (r < 0)
		return r;
	warn_if_large(jmods, &record);
	return 0;
}

static int explain_no_record(const struct locked_jmods *jmods)
{
	const struct packaged *packaged = &jmods->packaged;
	const struct context *ctx = jmods->install->ctx;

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
	return log_error(ctx, -ENOENT, "%s: no jmods to record", jmods->install->files.home);
}

/* A record that was made without it does not give leave to lose the debug information. */
static int refuse_to_lose_debug(const struct locked_jmods *jmods, const struct record *record)
{
	if (!jmods->stripping || jmods->options.mode != RECORD_FULL)
		return 0;
	for (size_t i = 0; i < jmods->paths.count; i++) {
		const char *path = jmods->paths.items[i];
		const struct recorded_module *module =
			record_find(record, jmods->install->image.modules.items[i].name);

		if (*path && module && module->rows.omissions.count > 0)
			return log_error(jmods->install->ctx, -EPERM,
					 "%s: holds debug information that " RECORD_NAME
					 " leaves out; to lose it, %s",
					 path,
					 jmods->options.configured
						 ? "set no-debug = yes under [jmods]"
						 : "pass --no-debug");
	}
	return 0;
}

/* Restored jmods are known by their stamp, and need only that the source still works. */
static int prove(struct locked_jmods *jmods, bool recorded)
{
	const struct install *install = jmods->install;
	const struct packaged *packaged = &jmods->packaged;
	_cleanup_source_ struct source source = { 0 };
	bool derived = packaged->restored.count > 0 && !recorded;
	int r = source_open(install, TAKE_ORIGINALS, &source);

	if (r < 0)
		return r;
	if (source.kind != SOURCE_RECORD &&
	    (packaged->real.count > 0 || (derived && (packaged->stamp.flags & STAMP_FROM_RECORD)) ||
	     (source.kind == SOURCE_BARE && !(derived && jmods->stripping))))
		return explain_no_record(jmods);
	if (source.kind == SOURCE_RUNTIME_LINK)
		log_info(install->ctx, "%s: built with JEP 493, so it needs no record",
			 install->files.home);

	for (size_t i = 0; derived && i < jmods->paths.count; i++)
		if (strings_search(&packaged->restored, path_name(jmods->paths.items[i])))
			jmods->paths.items[i][0] = '\0';
	r = recorded ? 0 : content_verify_all(&source);
	if (r < 0 || source.kind != SOURCE_RECORD)
		return r;
	r = refuse_to_lose_debug(jmods, &source.record);
	if (r < 0)
		return r;
	r = prove_jmods(&source, &jmods->paths);
	if (r == -EBADE && !recorded)
		return log_error(
			install->ctx, r,
			"%s is sound and was kept; remove it to record these jmods instead",
			install->record_path);
	if (r < 0)
		return r;
	/* The record that refresh keeps beside the jmods costs nobody anything. */
	record_log_omissions(install, &source.record,
			     jmods->options.configured && !jmods->stripping ? LEVEL_INFO
									    : LEVEL_WARNING);
	return 0;
}

static int record_and_prove(struct locked_jmods *jmods)
{
	bool keep = jmods->options.keep_record || !can_be_recorded(&jmods->packaged);
	int r = keep ? 0 : record_is_precious(jmods, &keep);

	if (r < 0)
		return r;
	r = keep ? 0 : write_record(jmods);
	return r < 0 ? r : prove(jmods, !keep);
}

int jmods_record(const struct install *install, struct record_options options)
{
	_cleanup_(jmods_release) struct locked_jmods jmods = { install, .options = options };
	int r = jmods_lock(&jmods);

	return r < 0 ? r : record_and_prove(&jmods);
}

static int refuse_links(const struct locked_jmods *jmods)
{
	const char *directory = jmods->lock.target;
	const struct strings *names = &jmods->packaged.real;

	for (size_t i = 0; i <= names->count; i++) {
		_cleanup_free_ char *path =
			i == 0 ? strdup(directory) : path_join(directory, names->items[i - 1]);

		if (!path)
			return -ENOMEM;
		if (is_symlink(path))
			return log_error(
				jmods->install->ctx, -ELOOP,
				"%s: a symbolic link, which strip does not follow; 'jvmdb jmods record' does",
				path);
	}
	return 0;
}

static int refuse_changed(const struct locked_jmods *jmods)
{
	for (size_t i = 0; i < jmods->paths.count; i++) {
		const struct stat *then = &jmods->before.items[i];
		const char *path = jmods->paths.items[i];
		struct stat now;

		if (*path &&
		    (lstat(path, &now) < 0 || now.st_ino != then->st_ino ||
		     now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
		     now.st_mtim.tv_nsec != then->st_mtim.tv_nsec))
			return log_error(jmods->install->ctx, -EAGAIN,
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

/* java.base goes first, whichever kind it is. */
static int remove_jmods(const struct context *ctx, const struct packaged *packaged)
{
	bool real_base = strings_search(&packaged->real, BASE_JMOD);
	int r = real_base ? 0 : packaged_remove_restored(ctx, packaged);

	if (r < 0)
		return r;
	r = packaged_remove(ctx, packaged->path, &packaged->real);
	if (r < 0)
		return r;
	r = real_base ? packaged_remove_restored(ctx, packaged) : 0;
	if (r < 0)
		return r;

	for (size_t i = 0; i < packaged->extra.count; i++)
		log_info(ctx, "%s/%s: not a module of the image, so it stays", packaged->path,
			 packaged->extra.items[i]);
	/* What else it holds stays, and it may be a mount point. */
	if (rmdir(packaged->path) < 0 && errno != ENOTEMPTY && errno != ENOENT && errno != EBUSY)
		return log_errno(ctx, last_error(), packaged->path);
	return 0;
}

int jmods_strip(const struct install *install, struct record_options options)
{
	_cleanup_(jmods_release) struct locked_jmods jmods = { install, options,
							       .stripping = true };
	int r = jmods_lock(&jmods);

	if (r < 0)
		return r;
	r = refuse_links(&jmods);
	if (r < 0)
		return r;
	r = record_and_prove(&jmods);
	if (r < 0)
		return r;
	r = sync_record(install);
	if (r < 0)
		return r;
	r = options.notice ? notice_write(install->ctx, install->files.home, options.notice) : 0;
	if (r >= 0)
		r = refuse_changed(&jmods);
	return r < 0 ? r : remove_jmods(install->ctx, &jmods.packaged);
}

int jmods_remove_restored(const struct install *install)
{
	_cleanup_(jmods_release) struct locked_jmods jmods = { .install = install };
	int r = jmods_lock(&jmods);

	if (r >= 0)
		r = packaged_remove_restored(install->ctx, &jmods.packaged);
	if (r >= 0)
		rmdir(jmods.packaged.path);
	return r;
}

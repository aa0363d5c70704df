#include "jmods/restore.h"

#include "base/path.h"
#include "base/temporary.h"
#include "base/text.h"
#include "base/tree.h"
#include "jmods/packaged.h"
#include "jmods/rebuild.h"

static unsigned option_flags(struct restore_options options)
{
	return (options.stored ? STAMP_STORED : 0U) | (options.installed ? STAMP_INSTALLED : 0U);
}

static int copy_jmods(const struct install *install, const struct packaged *own,
		      const char *directory)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = packaged_paths(install, own, &paths);

	for (size_t i = 0; r >= 0 && i < paths.count; i++) {
		_cleanup_free_ char *path = text_format("%s/%s" JMOD_SUFFIX, directory,
							install->image.modules.items[i].name);
		_cleanup_mapping_ struct mapping original = { 0 };
		struct output output;

		r = path ? mapping_open(paths.items[i], &original) : -ENOMEM;
		if (r < 0)
			return log_errno(install->ctx, r, paths.items[i]);
		output = output_create(path, 0644);
		mapping_each(&original, output_sink, &output);
		r = output_close(&output, true);
		if (r < 0)
			return log_errno(install->ctx, r, path);
	}
	return r;
}

/* Real jmods win over any record, which may be older. It adds to the stamp's FLAGS. */
static int write_jmods(const struct install *install, const char *directory,
		       const struct strings *modules, struct restore_options options,
		       unsigned *flags)
{
	_cleanup_source_ struct source source = { 0 };
	_cleanup_packaged_ struct packaged own = { 0 };
	const struct rebuild rebuild = { &source, directory,
					 options.stored ? REBUILD_STORED : REBUILD_ORIGINAL,
					 modules, .durable = true };
	const enum source_trust trust = options.installed ? TAKE_INSTALLED
					: options.changed ? TAKE_CHANGED
							  : TAKE_ORIGINALS;
	struct rebuild_result result;
	int r = packaged_scan(install, NULL, &own);

	if (r < 0)
		return r;
	if (packaged_are_whole(&own) && !options.stored && !options.installed) {
		*flags |= STAMP_ORIGINAL | STAMP_FROM_RECORD;
		return copy_jmods(install, &own, directory);
	}
	r = source_open_best(install, &own, trust, &source);
	if (r < 0)
		return r;
	r = rebuild_run(&rebuild, &result);
	if (r < 0)
		return r;
	record_log_omissions(install, &source.record, LEVEL_WARNING);
	*flags |= result.original ? STAMP_ORIGINAL : 0U;
	*flags |= options.changed && result.substituted ? STAMP_INSTALLED : 0U;
	*flags |= source.kind == SOURCE_RECORD ? STAMP_FROM_RECORD : 0U;
	return 0;
}

int restore_fill(const struct install *install, const char *directory,
		 const struct strings *modules, struct restore_options options)
{
	unsigned flags = option_flags(options);
	struct digest fingerprint;
	int r = jdk_fingerprint(&install->files, FINGERPRINT_WHOLE, &fingerprint);

	if (r < 0)
		return r;
	r = write_jmods(install, directory, modules, options, &flags);
	return r < 0 ? r : stamp_write(install->ctx, directory, fingerprint, flags);
}

/* Adds NAME to MOVED. A file that has appeared in its place meanwhile is not ours to replace. */
static int move(const struct context *ctx, const char *from, const char *to, const char *name,
		struct strings *moved)
{
	_cleanup_free_ char *old = path_join(from, name);
	_cleanup_free_ char *new = path_join(to, name);
	int r = old && new ? strings_add(moved, name) : -ENOMEM;

	if (r < 0)
		return r;
	r = atomic_rename_new(old, new);
	if (r < 0 && file_exists(old)) {
		moved->count--;
		free(TAKE_PTR(moved->items[moved->count]));
	}
	return r < 0 ? log_errno(ctx, r, new) : 0;
}

/* The stamp goes first and java.base last, so that at no moment does a part count as the whole. */
static int move_in(const struct context *ctx, const char *from, const struct packaged *target)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_strings_ struct strings moved = { 0 };
	int r = directory_list(from, &names);

	if (r < 0)
		return log_errno(ctx, r, from);
	r = packaged_remove_restored(ctx, target);
	if (r < 0)
		return r;

	r = move(ctx, from, target->path, STAMP_NAME, &moved);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		if (!streq(names.items[i], STAMP_NAME) && !streq(names.items[i], BASE_JMOD))
			r = move(ctx, from, target->path, names.items[i], &moved);
	if (r >= 0 && strings_search(&names, BASE_JMOD))
		r = move(ctx, from, target->path, BASE_JMOD, &moved);
	if (r < 0)
		packaged_remove(ctx, target->path, &moved);
	return r;
}

static int list_wanted(const struct install *install, const struct packaged *target,
		       struct strings *modules)
{
	for (size_t i = 0; i < install->image.modules.count; i++) {
		const char *module = install->image.modules.items[i].name;
		_cleanup_free_ char *name = text_format("%s" JMOD_SUFFIX, module);

		if (!name ||
		    (!strings_search(&target->real, name) && strings_add(modules, module) < 0))
			return -ENOMEM;
	}
	return 0;
}

/* DIRECTORY is absolute, and not a link. */
static int restore_locked(const struct install *install, const char *directory, bool own,
			  const struct lock *lock, struct restore_options options)
{
	const struct context *ctx = install->ctx;
	_cleanup_atomic_directory_ struct atomic_directory temporary = { 0 };
	_cleanup_packaged_ struct packaged target = { 0 };
	_cleanup_strings_ struct strings modules = { 0 };
	int r = packaged_scan(install, directory, &target);

	if (r < 0)
		return r;
	r = list_wanted(install, &target, &modules);
	if (r < 0)
		return r;
	if (!own && target.real.count > 0)
		return log_error(ctx, -EEXIST, "%s/%s: in the way, and not of jvmdb's making",
				 directory, target.real.items[0]);
	/* What is taken as installed may have changed with no change to the fingerprint. */
	if (modules.count == 0 ||
	    (target.state == PACKAGED_RESTORED && !target.lacking && !options.installed &&
	     (target.stamp.flags & (STAMP_STORED | STAMP_INSTALLED)) == option_flags(options))) {
		log_info(ctx, "%s: the jmods are there already", directory);
		return 0;
	}

	r = atomic_directory_open(ctx, lock, &temporary);
	if (r < 0)
		return r;
	r = restore_fill(install, temporary.path, &modules, options);
	if (r < 0)
		return r;
	return file_exists(directory) ? move_in(ctx, temporary.path, &target)
				      : atomic_directory_commit(ctx, &temporary);
}

int jmods_restore(const struct install *install, const char *directory,
		  struct restore_options options)
{
	_cleanup_free_ char *usual = path_join(install->files.home, "jmods");
	_cleanup_free_ char *path = NULL;
	_cleanup_free_ char *locked = NULL;
	_cleanup_lock_ struct lock lock = { 0 };
	bool own;
	int r = usual ? 0 : -ENOMEM;

	if (r >= 0 && directory)
		r = tree_locate(directory, &path);
	else if (r >= 0 && !(path = install_path(install, "jmods")))
		r = -ENOMEM;
	if (r < 0)
		return log_errno(install->ctx, r, directory);
	if (file_exists(directory ? path : usual) && !is_directory(path))
		return log_errno(install->ctx, -ENOTDIR, directory ? directory : usual);

	/* Of a directory that exists, the caller may have no right to write the parent. */
	own = !directory || streq(path, usual);
	locked = own || !is_directory(path) ? strdup(path) : path_join(path, "jmods");
	r = locked ? lock_acquire(install->ctx, locked, &lock) : -ENOMEM;
	if (r >= 0)
		r = restore_locked(install, path, own, &lock, options);
	if (r < 0)
		return r;
	/* This may be the last that jvmdb does here, and a temporary would keep the JDK's
	 * directory. */
	r = temporaries_remove(locked, lock.owner);
	return r < 0 ? log_errno(install->ctx, r, locked) : 0;
}

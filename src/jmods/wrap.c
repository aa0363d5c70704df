#include "jmods/wrap.h"

#include "base/atomic.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "jmods/launcher.h"

bool is_wrapper(const char *path)
{
	_cleanup_mapping_ struct mapping file = { 0 };

	return !is_symlink(path) && mapping_open(path, &file) >= 0 &&
	       launcher_is_wrapper(file.bytes);
}

bool is_wrapped(const char *home)
{
	for (size_t i = 0; i < LAUNCHER_COUNT; i++) {
		_cleanup_free_ char *path = path_join(home, launchers[i].path);
		_cleanup_free_ char *real = path ? realpath(path, NULL) : NULL;

		/* Through a link, it would be another JDK's. */
		if (real && streq(real, path) && is_wrapper(path))
			return true;
	}
	return false;
}

/* A launcher that is not a wrapper is the newest there is: an upgrade may have put it there. */
static int wrap_one(const struct context *ctx, const struct lock *lock, const char *stock,
		    struct span script)
{
	_cleanup_lock_ struct lock stock_lock = { 0 };
	int r = 0;

	if (!is_wrapper(lock->target)) {
		r = lock_acquire(ctx, stock, &stock_lock);
		if (r >= 0)
			r = atomic_link(ctx, &stock_lock, lock->target);
	}
	if (r >= 0)
		r = atomic_write(ctx, lock, 0755, script);
	return MIN(r, 0);
}

static int unwrap_one(const struct context *ctx, const char *path, const char *stock)
{
	int r = 0;

	if (is_wrapper(path))
		r = atomic_rename(stock, path);
	else if (unlink(stock) < 0 && errno != ENOENT)
		r = last_error();
	return r < 0 ? log_errno(ctx, r, stock) : 0;
}

/* PROGRAM is NULL to unwrap. */
static int change_one(const struct context *ctx, const char *bin, const struct launcher *launcher,
		      const char *program)
{
	_cleanup_free_ char *path = path_join(bin, launcher->name);
	_cleanup_free_ char *stock = path_join(bin, path_name(launcher->stock));
	_cleanup_buffer_ struct buffer script = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r;

	if (!path || !stock)
		return -ENOMEM;
	/* JDK 11 has no jpackage. */
	if (!file_exists(path) && program && launcher == &launchers[LAUNCHER_JLINK])
		return log_errno(ctx, -ENOENT, path);
	r = lock_acquire(ctx, path, &lock);
	if (r >= 0)
		r = lock_tidy(ctx, stock);
	if (r < 0)
		return r;
	if (is_wrapper(path) && !file_exists(stock))
		return log_error(ctx, -ENOENT, "%s: the stock launcher is gone; reinstall the JDK",
				 stock);
	if (!program || !file_exists(path))
		return unwrap_one(ctx, path, stock);

	launcher_write_wrapper(&script, launcher, program);
	return script.failed ? -ENOMEM : wrap_one(ctx, &lock, stock, buffer_span(&script));
}

static int change_all(const struct context *ctx, const struct jdk_place *place, const char *program)
{
	_cleanup_jdk_files_ struct jdk_files files = { 0 };
	_cleanup_location_ struct location bin = { 0 };
	int r = jdk_files_open(ctx, place, &files);

	if (r < 0)
		return r;
	r = jdk_files_find(&files, "bin", &bin);
	if (r < 0)
		return log_error(ctx, r, "%s: not a JDK: bin: %s", place->home, error_text(r));
	for (size_t i = 0; r >= 0 && i < LAUNCHER_COUNT; i++)
		r = change_one(ctx, bin.path, &launchers[i], program);
	return r;
}

int jmods_wrap(const struct context *ctx, const struct jdk_place *place)
{
	_cleanup_free_ char *program = NULL;
	int r = process_own_path(place->root != NULL, &program);

	return r < 0 ? r : change_all(ctx, place, program);
}

int jmods_unwrap(const struct context *ctx, const struct jdk_place *place)
{
	return change_all(ctx, place, NULL);
}

#include "jmods/wrap.h"

#include "base/atomic.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#define REFRESH_MARK "# jvmdb refresh has put this here.\n"

bool is_wrapper(const char *path)
{
	_cleanup_mapping_ struct mapping file = { 0 };

	return !is_symlink(path) && mapping_open(path, &file) >= 0 &&
	       launcher_is_wrapper(file.bytes);
}

bool is_wrapper_of_refresh(const char *path)
{
	_cleanup_mapping_ struct mapping file = { 0 };

	return mapping_open(path, &file) >= 0 && span_ends_with(file.bytes, REFRESH_MARK);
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

char *stock_launcher_path(const char *home, const struct launcher *launcher)
{
	_cleanup_free_ char *path = path_join(home, launcher->path);
	_cleanup_free_ char *local = path_join(home, launcher->local_stock);
	_cleanup_free_ char *usual = path_join(home, launcher->stock);

	if (!path || !local || !usual)
		return NULL;
	if (!is_wrapper(path))
		return TAKE_PTR(path);
	return !file_exists(usual) && file_exists(local) ? TAKE_PTR(local) : TAKE_PTR(usual);
}

/* One launcher, locked. */
struct locked_launcher {
	const struct context *ctx;
	const struct launcher *launcher;
	struct lock lock;
	char *stocks[2]; /* by enum stock_name */
	bool wrapped;
	enum stock_name kept; /* where the stock one is, if it is wrapped */
};

static void locked_launcher_release(struct locked_launcher *locked)
{
	lock_release(&locked->lock);
	free(locked->stocks[STOCK_USUAL]);
	free(locked->stocks[STOCK_LOCAL]);
}

static int lock_launcher(const char *bin, struct locked_launcher *locked)
{
	const struct launcher *launcher = locked->launcher;
	_cleanup_free_ char *path = path_join(bin, launcher->name);
	int r;

	locked->stocks[STOCK_USUAL] = path_join(bin, path_name(launcher->stock));
	locked->stocks[STOCK_LOCAL] = path_join(bin, path_name(launcher->local_stock));
	if (!path || !locked->stocks[STOCK_USUAL] || !locked->stocks[STOCK_LOCAL])
		return -ENOMEM;
	r = lock_acquire(locked->ctx, path, &locked->lock);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(locked->stocks); i++)
		r = lock_tidy(locked->ctx, locked->stocks[i]);
	if (r < 0)
		return r;

	locked->wrapped = is_wrapper(path);
	locked->kept = file_exists(locked->stocks[STOCK_USUAL]) ? STOCK_USUAL : STOCK_LOCAL;
	if (locked->wrapped && !file_exists(locked->stocks[locked->kept]))
		return log_error(locked->ctx, -ENOENT,
				 "%s: the stock launcher is gone; reinstall the JDK",
				 locked->stocks[STOCK_USUAL]);
	return 0;
}

/* A launcher that is not a wrapper is the newest there is: an upgrade may have put it there. */
static int wrap_one(struct locked_launcher *locked, struct wrap_options options,
		    const char *program)
{
	enum stock_name name = options.name;
	const struct launcher *launcher = locked->launcher;
	_cleanup_buffer_ struct buffer script = { 0 };
	_cleanup_lock_ struct lock stock = { 0 };

	if (locked->wrapped) {
		name = locked->kept;
	} else {
		/* An older one of the usual name would be taken for this one. */
		int r = file_remove(locked->ctx, locked->stocks[!name]);

		if (r < 0)
			return r;
		r = lock_acquire(locked->ctx, locked->stocks[name], &stock);
		if (r < 0)
			return r;
		r = atomic_link(locked->ctx, &stock, locked->lock.target);
		if (r < 0)
			return r;
	}
	launcher_write_wrapper(&script, launcher,
			       name == STOCK_USUAL ? launcher->stock : launcher->local_stock,
			       program);
	buffer_append(&script, span_of(options.by_refresh ? REFRESH_MARK : ""));
	return script.failed ? -ENOMEM
			     : atomic_write(locked->ctx, &locked->lock, 0755, buffer_span(&script));
}

static int unwrap_one(const struct locked_launcher *locked)
{
	const char *stock = locked->stocks[locked->kept];
	int r = locked->wrapped ? atomic_rename(stock, locked->lock.target) : 0;

	if (r < 0)
		return log_errno(locked->ctx, r, stock);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(locked->stocks); i++)
		r = file_remove(locked->ctx, locked->stocks[i]);
	return r;
}

/* PROGRAM is NULL to unwrap. */
static int change_all(const struct context *ctx, const struct jdk_place *place,
		      struct wrap_options options, const char *program)
{
	_cleanup_jdk_files_ struct jdk_files files = { 0 };
	_cleanup_location_ struct location bin = { 0 };
	size_t wrapped = 0;
	int r = jdk_files_open(ctx, place, &files);

	if (r < 0)
		return r;
	r = jdk_files_find(&files, "bin", &bin);
	if (r < 0)
		return log_error(ctx, r, "%s: not a JDK: bin: %s", place->home, error_text(r));

	/* JDK 11 has no jpackage, and a distribution may ship the two in different packages. */
	for (size_t i = 0; i < LAUNCHER_COUNT; i++) {
		_cleanup_(locked_launcher_release) struct locked_launcher locked = {
			ctx, .launcher = &launchers[i]
		};
		bool wrap;

		r = lock_launcher(bin.path, &locked);
		if (r < 0)
			return r;
		wrap = program && file_exists(locked.lock.target);
		r = wrap ? wrap_one(&locked, options, program) : unwrap_one(&locked);
		if (r < 0)
			return r;
		wrapped += wrap;
	}
	return program && wrapped == 0
		       ? log_error(ctx, -ENOENT, "%s/jlink: %s", bin.path, error_text(-ENOENT))
		       : 0;
}

int jmods_wrap(const struct context *ctx, const struct jdk_place *place,
	       struct wrap_options options)
{
	_cleanup_free_ char *program = NULL;
	int r = process_own_path(place->root != NULL, &program);

	return r < 0 ? r : change_all(ctx, place, options, program);
}

int jmods_unwrap(const struct context *ctx, const struct jdk_place *place)
{
	return change_all(ctx, place, (struct wrap_options){ 0 }, NULL);
}

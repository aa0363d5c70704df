/* The actions on a JDK. */
#include "base/path.h"
#include "jmods/notice.h"
#include "jmods/packaged.h"
#include "jmods/restore.h"
#include "jmods/strip.h"
#include "jmods/wrap.h"
#include "system/apply.h"
#include "system/enable.h"

struct jdk_step {
	const struct system *system;
	const struct step *step;
	struct jdk_place place;
};

/* *HOST stays NULL if the JDK lacks the directory that NAME would be in. */
static int locate(const struct jdk_step *jdk, const char *name, char **host)
{
	_cleanup_free_ char *path = path_join(jdk->step->path, name);
	int r = path ? root_locate(&jdk->system->root, path, host) : -ENOMEM;

	return r < 0 && r != -ENOENT ? log_errno(jdk->system->ctx, r, jdk->step->path) : 0;
}

static int tidy_one(const struct jdk_step *jdk, const char *name)
{
	_cleanup_free_ char *host = NULL;
	int r = locate(jdk, name, &host);

	return r < 0 || !host ? r : lock_tidy(jdk->system->ctx, host);
}

/* What to do with the host's paths of a file's usual name and of its local one. */
typedef int names_action(const struct context *ctx, const char *usual, const char *local);

static int on_stock(const struct jdk_step *jdk, const struct launcher *launcher, names_action *act)
{
	_cleanup_free_ char *usual = NULL;
	_cleanup_free_ char *local = NULL;
	int r = locate(jdk, launcher->stock, &usual);

	if (r < 0 || (r = locate(jdk, launcher->local_stock, &local)) < 0 || !usual || !local)
		return r;
	return act(jdk->system->ctx, usual, local);
}

static int on_record(const struct jdk_step *jdk, names_action *act)
{
	_cleanup_free_ char *usual = NULL;
	_cleanup_free_ char *local = NULL;
	_cleanup_free_ char *lib = NULL;
	int r = locate(jdk, "lib/" RECORD_NAME, &usual);

	if (r < 0)
		return r;
	/* A record may be outside a JDK that has no lib. */
	lib = usual ? path_directory(usual) : strdup("/dev/null");
	local = lib ? local_record_path(jdk->place.home, lib) : NULL;
	if (!local)
		return -ENOMEM;
	return usual || file_exists(local) ? act(jdk->system->ctx, usual ? usual : "", local) : 0;
}

static int tidy_both(const struct context *ctx, const char *usual, const char *local)
{
	int r = lock_tidy(ctx, usual);

	return r < 0 ? r : lock_tidy(ctx, local);
}

static int tidy(const struct jdk_step *jdk)
{
	int r = on_record(jdk, tidy_both);

	if (r >= 0 && (r = tidy_one(jdk, "jmods")) >= 0)
		r = tidy_one(jdk, LOCAL_NOTICE_NAME);
	for (const struct launcher *each = launchers; r >= 0 && each < launchers + LAUNCHER_COUNT;
	     each++)
		if ((r = tidy_one(jdk, each->path)) >= 0)
			r = on_stock(jdk, each, tidy_both);
	return r;
}

static int remove_ours(const struct context *ctx, const char *usual, const char *local)
{
	return file_remove(ctx, file_exists(local) ? local : usual);
}

static int remove_superseded(const struct context *ctx, const char *usual, const char *local)
{
	return file_exists(usual) ? file_remove(ctx, local) : 0;
}

/* The two may be on different file systems. */
static int make_local(const struct context *ctx, const char *usual, const char *local)
{
	_cleanup_mapping_ struct mapping record = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = mapping_open(usual, &record);

	if (r < 0)
		return log_errno(ctx, r, usual);
	r = lock_acquire(ctx, local, &lock);
	if (r >= 0)
		r = atomic_write(ctx, &lock, 0644, record.bytes);
	return r < 0 ? r : file_remove(ctx, usual);
}

static int remove_notice(const struct jdk_step *jdk)
{
	_cleanup_free_ char *path = path_join(jdk->place.home, LOCAL_NOTICE_NAME);

	return path ? file_remove(jdk->system->ctx, path) : -ENOMEM;
}

static int remove_local(const struct jdk_step *jdk)
{
	int r = on_record(jdk, remove_superseded);

	for (size_t i = 0; r >= 0 && i < LAUNCHER_COUNT; i++)
		r = on_stock(jdk, &launchers[i], remove_superseded);
	return r;
}

/* Restored jmods belong to no package, so they outlive their JDK. */
static int remove_restored(const struct jdk_step *jdk)
{
	const struct context *ctx = jdk->system->ctx;
	_cleanup_packaged_ struct packaged packaged = { 0 };
	_cleanup_strings_ struct strings names = { 0 };
	int r = locate(jdk, "jmods", &packaged.path);

	if (r < 0 || !packaged.path || is_symlink(packaged.path))
		return r;
	r = stamp_load(ctx, packaged.path, &packaged.stamp);
	if (r < 0 || !packaged.stamp.present)
		return r;
	r = directory_list(packaged.path, &names);
	if (r < 0)
		return log_errno(ctx, r, packaged.path);

	for (size_t i = 0; i < names.count; i++) {
		bool covered;

		if (stamp_covers(&packaged.stamp, packaged.path, names.items[i], &covered) < 0 ||
		    (covered && strings_add(&packaged.restored, names.items[i]) < 0))
			return -ENOMEM;
	}
	return packaged_remove_restored(ctx, &packaged);
}

/* Only our files have kept these from going with their package. */
static int prune(const struct jdk_step *jdk)
{
	static const char *const names[] = { "bin", "jmods", "lib" };
	int r = tidy(jdk);

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(names); i++) {
		_cleanup_free_ char *path = path_join(jdk->step->path, names[i]);

		r = path ? prune_directory(jdk->system, path, "") : -ENOMEM;
	}
	return r < 0 ? r : prune_directory(jdk->system, jdk->step->path, jdk->step->note);
}

static int unwrap(const struct jdk_step *jdk)
{
	_cleanup_free_ char *jlink = NULL;
	int r = locate(jdk, launchers[LAUNCHER_JLINK].path, &jlink);

	return r < 0 || !jlink ? r : jmods_unwrap(jdk->system->ctx, &jdk->place);
}

/*
 * The jmods become the package's own files again, which its next upgrade replaces. When jvmdb is
 * being removed there is no later chance, so a changed file does not keep jlink from working.
 */
static int unstrip(const struct jdk_step *jdk, const struct install *install)
{
	_cleanup_packaged_ struct packaged packaged = { 0 };
	_cleanup_free_ char *stamp = NULL;
	const char *home = jdk->step->path;
	int r = jmods_restore(install, NULL,
			      (struct restore_options){ .changed = jdk->system->request.remove });

	if (r < 0)
		return r == -ENOMEM
			       ? r
			       : log_error(
					 install->ctx, r,
					 "%s: its jmods are not restored; reinstall it to have them",
					 home);
	r = packaged_scan(install, NULL, &packaged);
	if (r < 0)
		return r;
	if ((packaged.stamp.flags & STAMP_INSTALLED) && !jdk->step->options.owned)
		return log_error(
			install->ctx, -ESTALE,
			"%s: its jmods are made of changed files, so its record stays; reinstall it to have the originals",
			home);
	/* They hold all that the record does, which would take them for some other jmods. */
	if (packaged.stamp.present && !(packaged.stamp.flags & STAMP_ORIGINAL)) {
		if (jdk->step->options.keep_record)
			return 0;
		log_warning(
			install->ctx,
			"%s: its jmods work, but are not the original files; reinstall it to have those",
			home);
		r = on_record(jdk, remove_ours);
		if (r < 0)
			return r;
	}
	stamp = path_join(packaged.path, STAMP_NAME);
	return stamp ? file_remove(install->ctx, stamp) : -ENOMEM;
}

static int apply_to_install(const struct jdk_step *jdk)
{
	const struct step *step = jdk->step;
	_cleanup_install_ struct install install = { 0 };
	const struct install_request request = {
		jdk->place, .record_choice = step->options.local ? RECORD_LOCAL : RECORD_AS_FOUND
	};
	/* Beside the jmods, a record need not hold their debug information. */
	const struct record_options options = {
		step->action == ACTION_RECORD || step->options.no_debug ? RECORD_NO_DEBUG
									: RECORD_FULL,
		step->options.keep_record,
		.configured = true,
		.notice = step->options.no_notice ? NULL : LOCAL_NOTICE_NAME,
	};
	int r = install_open(jdk->system->ctx, &request, &install);

	if (r < 0)
		return r;
	switch (step->action) {
	case ACTION_RETIRE:
		return jmods_remove_restored(&install);
	case ACTION_RESTORE:
		return jmods_restore(&install, NULL, (struct restore_options){ 0 });
	case ACTION_RECORD:
		return jmods_record(&install, options);
	case ACTION_STRIP:
		return jmods_strip(&install, options);
	default:
		return unstrip(jdk, &install);
	}
}

static int set_switch(const struct jdk_step *jdk)
{
	const struct system *system = jdk->system;
	_cleanup_enabling_ struct enabling enabling = { 0 };
	struct cause cause;
	int r = enabling_open(system->ctx, &system->root, jdk->place.home, &enabling);

	if (r < 0)
		return r;
	r = jdk->step->action == ACTION_ENABLE ? enabling_choose(&enabling, &cause) : 0;
	return r < 0 ? log_cause(system->ctx, r, jdk->step->path, &cause)
		     : enabling_apply(&enabling);
}

static int apply(const struct jdk_step *jdk)
{
	const struct step *step = jdk->step;

	switch (step->action) {
	case ACTION_TIDY_JDK:
		return 0;
	case ACTION_WRAP:
		return jmods_wrap(
			jdk->system->ctx, &jdk->place,
			(struct wrap_options){ step->options.local ? STOCK_LOCAL : STOCK_USUAL,
					       .by_refresh = true });
	case ACTION_UNWRAP:
		return unwrap(jdk);
	case ACTION_REMOVE_RECORD:
		return on_record(jdk, remove_ours);
	case ACTION_REMOVE_RESTORED:
		return remove_restored(jdk);
	case ACTION_REMOVE_NOTICE:
		return remove_notice(jdk);
	case ACTION_MAKE_LOCAL:
		return on_record(jdk, make_local);
	case ACTION_REMOVE_LOCAL:
		return remove_local(jdk);
	case ACTION_PRUNE_JDK:
		return prune(jdk);
	case ACTION_ENABLE:
	case ACTION_DISABLE:
		return set_switch(jdk);
	default:
		return apply_to_install(jdk);
	}
}

int apply_to_jdk(const struct system *system, const struct step *step)
{
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(&system->root, step->path, &host);
	const struct jdk_step jdk = { system, step, { host, system->root.directory, NULL } };

	if (r < 0)
		return log_errno(system->ctx, r, step->path);
	r = apply(&jdk);
	/* Once the ledger has forgotten the JDK, no refresh may come here again. */
	return r < 0 ? r : tidy(&jdk);
}

/* Giving a JDK back as its package left it, and clearing up after one that is gone. */
#include "base/path.h"
#include "base/text.h"
#include "jmods/restore.h"
#include "jmods/strip.h"
#include "jmods/wrap.h"
#include "system/jdks.h"

/* Returns 1 if the pass is to act on it, or 0. */
static int announce(const struct system_jdk *jdk, const char *what)
{
	int r = pass_note(jdk->pass, JMODS_JOB, jdk->path, HEALTH_STALE, "%s", what);

	return r < 0 ? r : jdk->pass->act;
}

/* *HOST stays NULL if the JDK has no such directory. */
static int find_directory(const struct system_jdk *jdk, const char *name, char **host)
{
	_cleanup_free_ char *path = path_join(jdk->path, name);
	int r = path ? root_resolve(&jdk->pass->root, path, host) : -ENOMEM;

	return r < 0 && r != -ENOENT ? log_errno(jdk->pass->ctx, r, path) : 0;
}

static int remove_file(const struct system_jdk *jdk, const char *host)
{
	return unlink(host) < 0 && errno != ENOENT ? log_errno(jdk->pass->ctx, last_error(), host)
						   : 0;
}

static int unwrap(struct system_jdk *jdk)
{
	_cleanup_free_ char *bin = NULL;
	int r = find_directory(jdk, "bin", &bin);

	if (r >= 0 && bin)
		r = announce(jdk, "its jlink is to be unwrapped");
	if (r <= 0)
		return r;
	r = jmods_unwrap(jdk->pass->ctx, &jdk->place);
	pass_prune(jdk->pass, bin);
	return r;
}

static int unstrip(struct system_jdk *jdk)
{
	_cleanup_free_ char *stamp = NULL;
	int r;

	/* With no jlink, the package that had the jmods is gone. */
	if (!jdk->jlink || !file_exists(jdk->jlink) ||
	    (jdk->packaged.state == PACKAGED_ORIGINAL && !jdk->packaged.lacking))
		return 0;
	r = announce(jdk, "its jmods are to be restored");
	if (r <= 0)
		return r;

	r = install_deepen(&jdk->install);
	if (r >= 0)
		r = jmods_restore(&jdk->install, NULL, (struct restore_options){ 0 });
	if (r >= 0)
		r = system_jdk_rescan(jdk);
	if (r < 0 || !(jdk->packaged.stamp.flags & STAMP_ORIGINAL))
		return r;
	/* They are the package's own files again, and its next upgrade replaces them. */
	stamp = path_join(jdk->packaged.path, STAMP_NAME);
	return stamp ? remove_file(jdk, stamp) : -ENOMEM;
}

/* Restored jmods belong to no package, so they outlive their JDK. */
static int remove_restored(struct system_jdk *jdk)
{
	struct packaged *packaged = &jdk->packaged;
	_cleanup_strings_ struct strings names = { 0 };
	int r = find_directory(jdk, "jmods", &packaged->path);

	if (r < 0 || !packaged->path)
		return r;
	r = stamp_load(jdk->pass->ctx, packaged->path, &packaged->stamp);
	if (r < 0 || !packaged->stamp.present)
		return r;

	r = directory_list(packaged->path, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		r = stamp_covers(&packaged->stamp, packaged->path, names.items[i]);
		if (r > 0)
			r = strings_add(&packaged->restored, names.items[i]);
	}
	if (r < 0)
		return log_errno(jdk->pass->ctx, r, packaged->path);
	r = packaged_remove_restored(jdk->pass->ctx, packaged);
	pass_prune(jdk->pass, packaged->path);
	return r;
}

/* Returns 1 if the JDK's jmods could not be had without its record, or 0. */
static int needs_its_record(const struct system_jdk *jdk)
{
	if (!jdk->install.record_path)
		return 0;
	if (jdk->packaged.state != PACKAGED_ORIGINAL || jdk->packaged.lacking)
		return 1;
	return jmods_need_record(&jdk->install);
}

static int remove_record(struct system_jdk *jdk)
{
	_cleanup_free_ char *record = NULL;
	_cleanup_free_ char *lib = NULL;
	int r = find_directory(jdk, "lib", &lib);

	if (r < 0 || !lib)
		return r;
	record = path_join(lib, RECORD_NAME);
	r = record ? system_jdk_is_foreign(jdk, record, DEED_RECORD) : -ENOMEM;
	if (r != 0 || !file_exists(record))
		return MIN(r, 0);
	r = needs_its_record(jdk);
	if (r != 0)
		return r;
	r = announce(jdk, "its record is no longer wanted");
	if (r <= 0)
		return r;

	r = jdk->install.record_path ? 0 : remove_restored(jdk);
	if (r >= 0)
		r = remove_file(jdk, record);
	pass_prune(jdk->pass, lib);
	pass_prune(jdk->pass, jdk->host);
	return r;
}

int jdks_undo(struct pass *pass, const struct deed *deed)
{
	_cleanup_system_jdk_ struct system_jdk jdk = { pass, .path = deed->path };
	int r = system_jdk_open(&jdk);

	if (r < 0 || !jdk.host)
		return r;
	if (deed->kind == DEED_RECORD)
		return remove_record(&jdk);
	return deed->kind == DEED_WRAPPED ? unwrap(&jdk) : unstrip(&jdk);
}

/* The class databases of a system's ext directories. */
#include "base/path.h"
#include "base/text.h"
#include "classdb/catalog.h"
#include "classdb/index.h"
#include "classdb/listing.h"
#include "system/owner.h"
#include "system/pass.h"

#define JOB "classdb"

static int note_changes(struct pass *pass, const char *path, const struct strings *changes)
{
	if (changes->count == 0)
		return pass_note(pass, JOB, path, HEALTH_CURRENT, "indexed");
	if (changes->count == 1)
		return pass_note(pass, JOB, path, HEALTH_STALE, "%s", changes->items[0]);
	return pass_note(pass, JOB, path, HEALTH_STALE, "%s, and %zu more", changes->items[0],
			 changes->count - 1);
}

static int keep_one(struct pass *pass, const char *host)
{
	const char *path = root_inside(&pass->root, host);
	const struct deed *known = ledger_find(&pass->ledger, DEED_DATABASE, path);
	_cleanup_free_ char *database = path_join(host, CLASSDB_NAME);
	_cleanup_strings_ struct strings changes = { 0 };
	const struct index_request request = {
		.database = database,
		.directory = host,
		.root = &pass->root,
		.changes = pass->act ? NULL : &changes,
	};
	int r;

	/* Two names of one directory. */
	if (known && known->wanted)
		return 0;
	r = database ? ledger_want(&pass->ledger, DEED_DATABASE, path, "") : -ENOMEM;
	if (r < 0)
		return r;
	if (!pass->act && !file_exists(database))
		return pass_note(pass, JOB, path, HEALTH_STALE, "has no database");

	r = index_update(pass->ctx, &request);
	if (r > 0 && pass->act)
		return pass_note(pass, JOB, path, HEALTH_STALE, "its libraries have changed");
	return r < 0 ? r : note_changes(pass, path, &changes);
}

/* One that holds nothing but our database is only still there because of that. */
static bool is_abandoned(const struct pass *pass, const char *host)
{
	const char *path = root_inside(&pass->root, host);
	_cleanup_strings_ struct strings names = { 0 };

	return directory_list(host, &names) >= 0 && names.count == 1 &&
	       streq(names.items[0], CLASSDB_NAME) &&
	       ledger_find(&pass->ledger, DEED_DATABASE, path) && pass_may_prune(pass, host);
}

int directories_keep(struct pass *pass)
{
	const struct strings *directories = &pass->config.directories;

	for (size_t i = 0; i < directories->count; i++) {
		_cleanup_free_ char *host = NULL;
		int r = root_resolve(&pass->root, directories->items[i], &host);

		if (r == -ENOENT || (r >= 0 && is_abandoned(pass, host)))
			continue;
		r = r < 0 ? log_errno(pass->ctx, r, directories->items[i]) : keep_one(pass, host);
		r = pass_settle(pass, JOB, directories->items[i], r);
		if (r < 0)
			return r;
	}
	return 0;
}

/* Returns 1 for a database that indexing could make again, or 0. */
static int is_disposable(const struct pass *pass, const char *database)
{
	_cleanup_catalog_ struct catalog catalog = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };
	int r = owner_of(&pass->root, root_inside(&pass->root, database));

	if (r < 0 || r == OWNED_BY_PACKAGE || is_symlink(database))
		return MIN(r, 0);
	r = catalog_init(pass->ctx, &catalog, database);
	if (r >= 0)
		r = catalog_load(&catalog, database, LOAD_FILES, &sql);
	return r == -ENOMEM ? r
	       : r >= 0     ? catalog.bindings.count == 0
			    : r == -EBADMSG || r == -ENOEXEC;
}

static int remove_database(const struct context *ctx, const char *database)
{
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lock_acquire(ctx, database, &lock);

	if (r >= 0 && unlink(database) < 0 && errno != ENOENT)
		return log_errno(ctx, last_error(), database);
	lock_release(&lock);
	/* No later pass would look here again. */
	return r >= 0 && lock_exists(database) ? log_errno(ctx, -EBUSY, database) : r;
}

int directories_undo(struct pass *pass, const struct deed *deed)
{
	_cleanup_free_ char *database = NULL;
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(&pass->root, deed->path, &host);

	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(pass->ctx, r, deed->path);
	/* The name may have become a link to a directory that is wanted. */
	if (!streq(root_inside(&pass->root, host), deed->path))
		return 0;

	database = path_join(host, CLASSDB_NAME);
	r = !database ? -ENOMEM : file_exists(database) ? is_disposable(pass, database) : 1;
	if (r <= 0)
		return r;
	r = pass_note(pass, JOB, deed->path, HEALTH_STALE, "its database is no longer wanted");
	if (r >= 0 && pass->act)
		r = remove_database(pass->ctx, database);
	if (r >= 0 && pass->act)
		pass_prune(pass, host);
	return r;
}

static int list_indexed(const struct pass *pass, struct buffer *text)
{
	for (size_t i = 0; i < pass->config.directories.count; i++) {
		const char *directory = pass->config.directories.items[i];
		_cleanup_free_ char *host = NULL;
		int r = root_resolve(&pass->root, directory, &host);

		if (r == -ENOMEM)
			return r;
		if (r >= 0 &&
		    ledger_find(&pass->ledger, DEED_DATABASE, root_inside(&pass->root, host)))
			buffer_printf(text, "%s\n", directory);
	}
	return buffer_status(text);
}

int directories_publish(const struct pass *pass)
{
	_cleanup_free_ char *path = path_join(pass->ledger.directory, path_name(SYSTEM_PATH_FILE));
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = path ? list_indexed(pass, &text) : -ENOMEM;

	if (r >= 0)
		r = lock_acquire(pass->ctx, path, &lock);
	if (r >= 0 && text.size > 0)
		r = atomic_write(pass->ctx, &lock, 0644, buffer_span(&text));
	else if (r >= 0 && unlink(path) < 0 && errno != ENOENT)
		r = log_errno(pass->ctx, last_error(), path);
	return MIN(r, 0);
}

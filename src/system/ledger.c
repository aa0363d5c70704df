#include "system/ledger.h"

#include "base/path.h"
#include "base/sql.h"
#include "base/text.h"

#define LEDGER_NAME "ledger.db"

static const struct sql_format ledger_format = {
	.name = "a ledger",
	.application_id = 0x4a564d6c, /* "JVMl" */
	.version = 1,
	.schema = "CREATE TABLE deed(kind INT, path TEXT, note TEXT, PRIMARY KEY(kind, path))"
		  " WITHOUT ROWID;",
};

static void deed_release(struct deed *deed)
{
	free(deed->path);
	free(deed->note);
}

static int add(struct ledger *ledger, enum deed_kind kind, const char *path, const char *note)
{
	struct deed deed = { kind, strdup(path), strdup(note), false };
	struct deed *added = deed.path && deed.note ? ARRAY_ADD(&ledger->deeds) : NULL;

	if (!added) {
		deed_release(&deed);
		return -ENOMEM;
	}
	*added = deed;
	return 0;
}

static int read_deeds(struct ledger *ledger, struct sql *sql)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT kind, path, note FROM deed");

	while (sql_step(sql, row)) {
		int kind = sqlite3_column_int(row, 0);

		if (kind < 0 || kind >= DEED_KIND_COUNT)
			return sql_damaged(sql, "a deed is of no known kind");
		if (add(ledger, (enum deed_kind)kind, sql_text(sql, row, 1),
			sql_text(sql, row, 2)) < 0)
			return -ENOMEM;
	}
	return sql_status(sql);
}

static int load(struct ledger *ledger, const char *path)
{
	_cleanup_sql_ struct sql sql = { 0 };
	int r;

	if (is_symlink(path))
		return log_error(ledger->ctx, -ELOOP, "%s: a symbolic link; remove it", path);
	r = sql_open(&sql, path, &ledger_format);
	if (r >= 0)
		r = sql_verify(&sql);
	if (r >= 0)
		r = read_deeds(ledger, &sql);
	if (r >= 0 || r == -ENOENT)
		return 0;
	if (r != -EBADMSG && r != -ENOEXEC)
		return log_cause(ledger->ctx, r, path, &sql.cause);

	/* A pass enters again all that is still wanted. */
	log_warning(ledger->ctx, "%s: %s; starting a new one", path, sql.cause.text);
	return 0;
}

int ledger_open(const struct context *ctx, const struct root *root, bool write,
		struct ledger *ledger)
{
	_cleanup_free_ char *path = NULL;
	int r = (write ? root_make_directory : root_resolve)(root, LEDGER_DIRECTORY,
							     &ledger->directory);

	ledger->ctx = ctx;
	if (r < 0)
		return r == -ENOENT && !write ? 0 : log_errno(ctx, r, LEDGER_DIRECTORY);
	path = path_join(ledger->directory, LEDGER_NAME);
	r = !path ? -ENOMEM : write ? lock_acquire(ctx, path, &ledger->lock) : 0;
	return r < 0 ? r : load(ledger, path);
}

void ledger_close(struct ledger *ledger)
{
	bool unused = ledger->lock.target && !file_exists(ledger->lock.target);

	for (size_t i = 0; i < ledger->deeds.count; i++)
		deed_release(&ledger->deeds.items[i]);
	free(ledger->deeds.items);
	lock_release(&ledger->lock);
	if (unused)
		rmdir(ledger->directory);
	free(ledger->directory);
	*ledger = (struct ledger){ 0 };
}

static int save(const struct ledger *ledger)
{
	_cleanup_sql_ struct sql sql = { 0 };
	_cleanup_statement_ sqlite3_stmt *insert = NULL;
	const char *path = ledger->lock.target;
	int r;

	if (!path)
		return 0;
	if (ledger->deeds.count == 0)
		return unlink(path) < 0 && errno != ENOENT
			       ? log_errno(ledger->ctx, last_error(), path)
			       : 0;

	sql_create(&sql, &ledger_format);
	insert = sql_prepare(&sql, "INSERT INTO deed VALUES(?, ?, ?)");
	for (size_t i = 0; insert && i < ledger->deeds.count; i++) {
		sqlite3_bind_int(insert, 1, (int)ledger->deeds.items[i].kind);
		sql_bind_text(insert, 2, ledger->deeds.items[i].path);
		sql_bind_text(insert, 3, ledger->deeds.items[i].note);
		sql_step(&sql, insert);
	}
	r = sql_save(ledger->ctx, &sql, &ledger->lock);
	return MIN(r, 0);
}

struct deed *ledger_find(const struct ledger *ledger, enum deed_kind kind, const char *path)
{
	for (size_t i = 0; i < ledger->deeds.count; i++)
		if (ledger->deeds.items[i].kind == kind && streq(ledger->deeds.items[i].path, path))
			return &ledger->deeds.items[i];
	return NULL;
}

static void forget(struct ledger *ledger, struct deed *deed)
{
	size_t later = (size_t)(ledger->deeds.items + --ledger->deeds.count - deed);

	deed_release(deed);
	memmove(deed, deed + 1, later * sizeof(*deed));
}

int ledger_want(struct ledger *ledger, enum deed_kind kind, const char *path, const char *note)
{
	struct deed *deed = ledger_find(ledger, kind, path);
	int r;

	if (deed && streq(deed->note, note)) {
		deed->wanted = true;
		return 0;
	}
	if (deed)
		forget(ledger, deed);
	r = add(ledger, kind, path, note);
	if (r < 0)
		return r;
	ledger->deeds.items[ledger->deeds.count - 1].wanted = true;
	return save(ledger);
}

int ledger_drop(struct ledger *ledger, struct deed *deed)
{
	forget(ledger, deed);
	return save(ledger);
}

#include "system/ledger.h"

#include "base/path.h"
#include "base/sql.h"
#include "base/text.h"

#define LEDGER_NAME "ledger.db"

static const struct sql_format ledger_format = {
	.name = "a ledger",
	.application_id = 0x4a564d6c, /* "JVMl" */
	.version = 3,
	.schema = "CREATE TABLE deed(kind INT, path TEXT, note TEXT, PRIMARY KEY(kind, path))"
		  " WITHOUT ROWID;",
};

static int try_state_lock(const struct root *root, const char *name, enum lock_manner manner,
			  struct lock *lock)
{
	_cleanup_free_ char *directory = NULL;
	_cleanup_free_ char *path = NULL;
	int r = root_make_directory(root, STATE_DIRECTORY, &directory);

	if (r < 0)
		return r;
	path = path_join(directory, name);
	return path ? lock_take(path, manner, lock) : -ENOMEM;
}

int state_lock(const struct context *ctx, const struct root *root, const char *name,
	       enum lock_manner manner, struct lock *lock)
{
	_cleanup_free_ char *host = NULL;
	bool exposed;
	int r = root_is_exposed(root, STATE_DIRECTORY, &exposed);

	if (r < 0)
		return log_errno(ctx, r, STATE_DIRECTORY);
	if (exposed)
		return log_error(ctx, -EPERM, "%s" STATE_DIRECTORY ": " EXPOSED_TEXT,
				 root_top(root));

	/* Whoever was the last to leave has removed the directory, perhaps just now. */
	for (unsigned tries = 0; tries < 1000; tries++) {
		r = try_state_lock(root, name, manner, lock);
		if (r != -ENOENT)
			break;
	}
	if (r < 0 && r != -EBUSY && r != -ENOMEM)
		return log_error(ctx, r, "%s" STATE_DIRECTORY "/%s: cannot write: %s",
				 root_top(root), name, error_text(r));
	return r;
}

void state_unlock(struct lock *lock)
{
	_cleanup_free_ char *target =
		lock->target && !file_exists(lock->target) ? TAKE_PTR(lock->target) : NULL;

	lock_release(lock);
	if (!target)
		return;
	target[path_name(target) - target] = '\0';
	rmdir(target);
}

static void entry_release(struct ledger_entry *entry)
{
	free(entry->path);
	free(entry->note);
}

static int add(struct ledger *ledger, enum ledger_kind kind, const char *path, const char *note)
{
	struct ledger_entry entry = { kind, strdup(path), strdup(note) };
	struct ledger_entry *added = entry.path && entry.note ? ARRAY_ADD(&ledger->entries) : NULL;

	if (!added) {
		entry_release(&entry);
		return -ENOMEM;
	}
	*added = entry;
	return 0;
}

static int read_entries(struct ledger *ledger, struct sql *sql, const char *path)
{
	_cleanup_statement_ sqlite3_stmt *row = NULL;

	if (sql_open(sql, path, &ledger_format) < 0 || sql_verify(sql) < 0)
		return sql_status(sql);
	row = sql_prepare(sql, "SELECT kind, path, note FROM deed");
	while (sql_step(sql, row)) {
		int kind = sqlite3_column_int(row, 0);

		if (kind < 0 || kind >= LEDGER_KIND_COUNT)
			return sql_damaged(sql, "an entry is of no known kind");
		if (add(ledger, (enum ledger_kind)kind, sql_text(sql, row, 1),
			sql_text(sql, row, 2)) < 0)
			return -ENOMEM;
	}
	return sql_status(sql);
}

static int load(struct ledger *ledger)
{
	_cleanup_free_ char *path = path_join(ledger->directory, LEDGER_NAME);
	_cleanup_sql_ struct sql sql = { 0 };
	int r;

	if (!path)
		return -ENOMEM;
	if (is_symlink(path))
		return log_error(ledger->ctx, -ELOOP, "%s: a symbolic link; remove it", path);
	r = read_entries(ledger, &sql, path);
	if (r >= 0 || r == -ENOENT)
		return 0;
	if (r != -EBADMSG && r != -ENOEXEC)
		return log_cause(ledger->ctx, r, path, &sql.cause);

	log_warning(ledger->ctx, "%s: %s; starting a new one", path, sql.cause.text);
	ledger->was_damaged = true;
	return 0;
}

int ledger_open(const struct context *ctx, const struct root *root, bool write,
		struct ledger *ledger)
{
	int r = write ? state_lock(ctx, root, LEDGER_NAME, LOCK_WAIT, &ledger->lock) : 0;

	ledger->ctx = ctx;
	if (r < 0)
		return r;
	r = root_resolve(root, STATE_DIRECTORY, &ledger->directory);
	if (r < 0)
		return r == -ENOENT && !write ? 0 : log_errno(ctx, r, STATE_DIRECTORY);
	return load(ledger);
}

void ledger_close(struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->entries.count; i++)
		entry_release(&ledger->entries.items[i]);
	free(ledger->entries.items);
	state_unlock(&ledger->lock);
	free(ledger->directory);
	*ledger = (struct ledger){ 0 };
}

static int compare_entries(const void *a, const void *b)
{
	const struct ledger_entry *left = a;
	const struct ledger_entry *right = b;

	return left->kind != right->kind ? COMPARE(left->kind, right->kind)
					 : strcmp(left->path, right->path);
}

static int save(struct ledger *ledger)
{
	_cleanup_sql_ struct sql sql = { 0 };
	_cleanup_statement_ sqlite3_stmt *insert = NULL;
	struct sql_format format = ledger_format;
	enum ledger_kind newest;

	if (ledger->entries.count == 0)
		return file_remove(ledger->ctx, ledger->lock.target);

	ARRAY_SORT(&ledger->entries, compare_entries);
	/* A ledger that an older release can read says so. */
	newest = ledger->entries.items[ledger->entries.count - 1].kind;
	format.version = newest < LEDGER_ENABLED ? 1 : newest < LEDGER_RESTORED ? 2 : 3;
	sql_create(&sql, &format);
	insert = sql_prepare(&sql, "INSERT INTO deed VALUES(?, ?, ?)");
	for (size_t i = 0; insert && i < ledger->entries.count; i++) {
		sqlite3_bind_int(insert, 1, (int)ledger->entries.items[i].kind);
		sql_bind_text(insert, 2, ledger->entries.items[i].path);
		sql_bind_text(insert, 3, ledger->entries.items[i].note);
		sql_step(&sql, insert);
	}
	return sql_save(ledger->ctx, &sql, &ledger->lock);
}

const struct ledger_entry *ledger_find(const struct ledger *ledger, enum ledger_kind kind,
				       const char *path)
{
	for (size_t i = 0; i < ledger->entries.count; i++) {
		const struct ledger_entry *entry = &ledger->entries.items[i];

		if (entry->kind == kind && streq(entry->path, path))
			return entry;
	}
	return NULL;
}

static void drop(struct ledger *ledger, enum ledger_kind kind, const char *path)
{
	struct ledger_entry *entry = (struct ledger_entry *)ledger_find(ledger, kind, path);

	if (!entry)
		return;
	entry_release(entry);
	*entry = ledger->entries.items[--ledger->entries.count];
}

int ledger_enter(struct ledger *ledger, enum ledger_kind kind, const char *path, const char *note)
{
	drop(ledger, kind, path);
	return add(ledger, kind, path, note) < 0 ? -ENOMEM : save(ledger);
}

int ledger_forget(struct ledger *ledger, enum ledger_kind kind, const char *path)
{
	drop(ledger, kind, path);
	return save(ledger);
}

/*
 * SQLite files that are written whole, and never changed in place.
 *
 * SQLite sees only bytes, or a private temporary: so there are no journals or locks, and a reader
 * needs no write permission. A handle remembers its first error and ignores later calls; check
 * sql_status() after a run of them. A handle serves one thread at a time.
 */
#pragma once

#include <sqlite3.h>

#include "base/atomic.h"
#include "base/file.h"

struct sql_format {
	const char *name; /* "a class database", for messages */
	uint32_t application_id;
	uint32_t version;
	const char *schema;
};

/* A zeroed handle is closed. */
struct sql {
	sqlite3 *db;
	struct mapping file;
	struct stat opened;           /* for sql_open_unmapped() */
	struct atomic_file temporary; /* for sql_create_large() */
	uint32_t version;             /* of the format, in this file */
	bool unchanged;               /* sql_save() found these bytes there already */
	int error;
	struct cause cause;
};

#define _cleanup_sql_ _cleanup_(sql_close)
#define _cleanup_statement_ _cleanup_(sqlite3_finalizep)
DEFINE_CLEANUP(sqlite3_stmt *, sqlite3_finalize)

/*
 * Failures, with the text in SQL->cause: -ENOEXEC not SQLite at all, -EMEDIUMTYPE another
 * application's, -EPROTONOSUPPORT a newer version, -EBADMSG damaged, or one from base/file.
 */
int sql_open(struct sql *sql, const char *path, const struct sql_format *format);
/*
 * For a process that is not ours and may live long, which a mapping would kill if the file were
 * truncated. sql_verify() cannot follow.
 */
int sql_open_unmapped(struct sql *sql, const char *path, const struct sql_format *format);
/*
 * After a query of such a handle: an error if the file was written in place, so that no row
 * counts.
 */
int sql_check_unwritten(struct sql *sql);
/* Compares the whole file with the digest that sql_save() put in it. */
int sql_verify(struct sql *sql);
/* Puts that digest in the bytes of a whole file. */
int sql_seal(uint8_t *bytes, size_t size);
/* Fails, and logs, if PATH holds something that a new file of that FORMAT should not destroy. */
int sql_may_replace(const struct context *ctx, const char *path, const struct sql_format *format);
int sql_create(struct sql *sql, const struct sql_format *format);
/* For one that need not fit in memory. LOCK is that of its target, and must outlive the handle. */
int sql_create_large(const struct context *ctx, struct sql *sql, const struct sql_format *format,
		     const struct lock *lock);
/* A file that would not change is not touched. */
int sql_save(const struct context *ctx, struct sql *sql, const struct lock *lock);
void sql_close(struct sql *sql);

static inline int sql_status(const struct sql *sql)
{
	return sql->error;
}

/* Records that a row makes no sense, unless there is an error already. Returns the status. */
int sql_damaged(struct sql *sql, const char *what);

/* Runs statements that have no parameters and no rows. */
void sql_exec(struct sql *sql, const char *text);
bool sql_has_table(struct sql *sql, const char *name);
sqlite3_stmt *sql_prepare(struct sql *sql, const char *text);
/* Whether there is another row. After the last the statement is ready to run again. */
bool sql_step(struct sql *sql, sqlite3_stmt *statement);

/* Parameters count from 1. The bytes are borrowed until the statement has run. */
void sql_bind_text(sqlite3_stmt *statement, int parameter, const char *text);
void sql_bind_blob(sqlite3_stmt *statement, int parameter, struct span bytes);

/* Columns count from 0. The bytes last until the next step, and NULL reads as empty. */
const char *sql_text(struct sql *sql, sqlite3_stmt *statement, int column);
struct span sql_blob(struct sql *sql, sqlite3_stmt *statement, int column);
/* Copies a blob that must have exactly SIZE bytes. */
void sql_fixed(struct sql *sql, sqlite3_stmt *statement, int column, uint8_t *target, size_t size);

/* A zeroed one is NULL. */
struct sql_value {
	int type; /* SQLITE_INTEGER, SQLITE_TEXT or SQLITE_BLOB */
	int64_t number;
	struct span bytes;
};

#define sql_value_number(value) ((struct sql_value){ SQLITE_INTEGER, .number = (value) })
#define sql_value_text(value) ((struct sql_value){ SQLITE_TEXT, .bytes = (value) })
#define sql_value_blob(value) ((struct sql_value){ SQLITE_BLOB, .bytes = (value) })

/* For a file too large to verify at each use. The row's last column gets a checksum of VALUES. */
void sql_insert_checked(struct sql *sql, sqlite3_stmt *insert, const struct sql_value *values,
			size_t count);
/* Compares that last column with all before it. Returns the status. */
int sql_check_row(struct sql *sql, sqlite3_stmt *row);

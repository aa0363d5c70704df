#include "base/sql.h"

#include "base/cursor.h"
#include "base/digest.h"
#include "base/text.h"

/*
 * The seal is the only row of the first table. SQLite fills a page from its end, which puts the
 * row's 16 bytes at the end of page 2.
 */
#define SEAL_SCHEMA "CREATE TABLE seal(digest BLOB); INSERT INTO seal VALUES(zeroblob(16));"

enum {
	PAGE_BYTES = 4096,
	SEAL_END = 2 * PAGE_BYTES,
	SEAL_START = SEAL_END - sizeof(struct digest),
	HEADER_USER_VERSION = 60,
	HEADER_APPLICATION_ID = 68,
	HEADER_SIZE = 100,
};

/* Evaluates to the handle's status, after making this its error if it has none. */
#define fail(sql, code, ...)             \
	((sql)->error < 0 ? (sql)->error \
			  : ((sql)->error = cause_set(&(sql)->cause, code, __VA_ARGS__)))

int sql_damaged(struct sql *sql, const char *what)
{
	return fail(sql, -EBADMSG, "damaged: %s", what);
}

static void check(struct sql *sql, int code)
{
	if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
		return;

	/* sqlite3_deserialize() keeps only the message of an allocation that failed. */
	if (code == SQLITE_NOMEM || streq(sqlite3_errmsg(sql->db), sqlite3_errstr(SQLITE_NOMEM)))
		(void)fail(sql, -ENOMEM, "out of memory");
	else if (sql->temporary.temporary && (code == SQLITE_FULL || code == SQLITE_IOERR))
		(void)fail(sql, -EIO, "cannot write: %s", sqlite3_errstr(code));
	else if (code == SQLITE_TOOBIG || code == SQLITE_FULL)
		(void)fail(sql, -EFBIG, "too large for a database");
	else
		sql_damaged(sql, sqlite3_errmsg(sql->db));
}

static int connect_to(struct sql *sql, const char *name)
{
	check(sql,
	      sqlite3_open_v2(name, &sql->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
	return sql->error;
}

static int check_header(struct sql *sql, struct span start, uint64_t size,
			const struct sql_format *format)
{
	struct cursor header = cursor_be(start);
	uint32_t version;
	uint32_t id;

	if (!span_starts_with(start, "SQLite format 3"))
		return fail(sql, -ENOEXEC, "damaged, or not %s", format->name);

	cursor_seek(&header, HEADER_USER_VERSION);
	version = cursor_u32(&header);
	cursor_seek(&header, HEADER_APPLICATION_ID);
	id = cursor_u32(&header);
	if (header.overrun || size % 512 != 0)
		return sql_damaged(sql, "the file is truncated");
	if (id != format->application_id)
		return fail(sql, -EMEDIUMTYPE, "an SQLite file, but not %s", format->name);
	if (version > format->version)
		return fail(sql, -EPROTONOSUPPORT,
			    "has format version %u, and this jvmdb reads up to %u; upgrade jvmdb",
			    version, format->version);
	sql->version = version;
	return 0;
}

void sql_exec(struct sql *sql, const char *text)
{
	if (sql->error == 0)
		check(sql, sqlite3_exec(sql->db, text, NULL, NULL, NULL));
}

static int distrust(struct sql *sql)
{
	/* A view could make a query run code of the file's choosing, or never end. */
	sqlite3_db_config(sql->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	sqlite3_db_config(sql->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	/* Copying a page out of the file also keeps a damaged one from being read past. */
	sql_exec(sql, "PRAGMA cell_size_check = ON");
	return sql->error;
}

int sql_open(struct sql *sql, const char *path, const struct sql_format *format)
{
	sqlite3_int64 size;
	int r = mapping_open(path, &sql->file);

	if (r < 0)
		return fail(sql, r, "%s", error_text(r));
	if (check_header(sql, sql->file.bytes, sql->file.bytes.size, format) < 0 ||
	    connect_to(sql, ":memory:") < 0)
		return sql->error;

	size = (sqlite3_int64)sql->file.bytes.size;
	check(sql, sqlite3_deserialize(sql->db, "main", (uint8_t *)sql->file.bytes.data, size, size,
				       SQLITE_DESERIALIZE_READONLY));
	return distrust(sql);
}

int sql_open_unmapped(struct sql *sql, const char *path, const struct sql_format *format)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_buffer_ struct buffer start = { 0 };
	int r = file_open(path, &file);

	if (r >= 0)
		r = fstat(file.fd, &sql->opened) < 0
			    ? last_error()
			    : file_append_to(&file, 0, MIN(file.size, HEADER_SIZE), &start);
	if (r < 0)
		return fail(sql, r, "%s", error_text(r));
	if (check_header(sql, buffer_span(&start), file.size, format) < 0)
		return sql->error;
	check(sql, sqlite3_open_v2(path, &sql->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
				   "unix-none"));
	/* Within a transaction, a query does not look at the file's header again. */
	sql_exec(sql, "PRAGMA mmap_size = 0; BEGIN");
	return sql->error < 0 ? sql->error : distrust(sql);
}

int sql_check_unwritten(struct sql *sql)
{
	const struct stat *then = &sql->opened;
	struct stat now;

	/* If another file has the name, ours is as it was. */
	if (then->st_ino == 0 || stat(sqlite3_db_filename(sql->db, "main"), &now) < 0 ||
	    now.st_ino != then->st_ino ||
	    (now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
	     now.st_mtim.tv_nsec == then->st_mtim.tv_nsec))
		return sql->error;
	sql->error = 0;
	return fail(sql, -ESTALE, "it was overwritten while in use");
}

/* MAPPING, unless NULL, is what FILE lies in. */
static int seal_of(const struct mapping *mapping, struct span file, struct digest *seal)
{
	struct digest rest;

	if (digest_within(mapping, span_slice(file, SEAL_END, file.size), &rest) < 0)
		return -ENOMEM;
	*seal = digest_chain(digest_of(span_slice(file, 0, SEAL_START)), rest);
	return 0;
}

int sql_seal(uint8_t *bytes, size_t size)
{
	struct digest seal;

	if (size < SEAL_END)
		return 0;
	if (seal_of(NULL, (struct span){ bytes, size }, &seal) < 0)
		return -ENOMEM;
	memcpy(bytes + SEAL_START, seal.bytes, sizeof(seal));
	return 0;
}

int sql_verify(struct sql *sql)
{
	struct span file = sql->file.bytes;
	struct digest seal;

	if (file.size < SEAL_END)
		return sql_damaged(sql, "the file is truncated");
	if (seal_of(&sql->file, file, &seal) < 0)
		return fail(sql, -ENOMEM, "out of memory");
	if (!span_equal(HASH_SPAN(seal), span_slice(file, SEAL_START, SEAL_END)))
		return sql_damaged(sql, "its checksum does not match");
	return sql->error;
}

static int create_tables(struct sql *sql, const struct sql_format *format)
{
	char settings[256];

	sqlite3_snprintf(
		sizeof(settings), settings,
		"PRAGMA page_size = %d; PRAGMA auto_vacuum = NONE; PRAGMA journal_mode = OFF;"
		"PRAGMA synchronous = OFF; PRAGMA cache_size = 64;"
		"BEGIN; PRAGMA application_id = %u; PRAGMA user_version = %u;",
		PAGE_BYTES, format->application_id, format->version);
	sql->version = format->version;
	sql_exec(sql, settings);
	sql_exec(sql, SEAL_SCHEMA);
	sql_exec(sql, format->schema);
	return sql->error;
}

int sql_create(struct sql *sql, const struct sql_format *format)
{
	sqlite3_int64 limit = INT32_MAX;

	if (connect_to(sql, ":memory:") < 0)
		return sql->error;

	/* The pages spill into one buffer, which is the file, and need not be copied to save it. */
	check(sql,
	      sqlite3_deserialize(sql->db, "main", NULL, 0, 0,
				  SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE));
	sqlite3_file_control(sql->db, "main", SQLITE_FCNTL_SIZE_LIMIT, &limit);
	return create_tables(sql, format);
}

int sql_create_large(const struct context *ctx, struct sql *sql, const struct sql_format *format,
		     const struct lock *lock)
{
	int r = atomic_open(ctx, lock, 0644, &sql->temporary);

	if (r < 0)
		return r;
	if (connect_to(sql, sql->temporary.temporary) < 0 || create_tables(sql, format) < 0)
		return log_cause(ctx, sql->error, lock->target, &sql->cause);
	return 0;
}

static int save_large(const struct context *ctx, struct sql *sql, const struct lock *lock)
{
	struct output *output = &sql->temporary.output;
	struct digest seal;
	int r = mapping_open(sql->temporary.temporary, &sql->file);

	if (r < 0)
		return log_errno(ctx, r, lock->target);
	if (seal_of(&sql->file, sql->file.bytes, &seal) < 0)
		return -ENOMEM;
	if (lseek(output->fd, SEAL_START, SEEK_SET) < 0)
		return log_errno(ctx, last_error(), lock->target);
	output_write(output, HASH_SPAN(seal));
	sql->unchanged =
		output_flush(output) >= 0 && atomic_is_current(lock, pieces_mapped(&sql->file));
	return sql->unchanged ? 0 : atomic_commit(ctx, &sql->temporary);
}

int sql_save(const struct context *ctx, struct sql *sql, const struct lock *lock)
{
	sqlite3_int64 size;
	struct span content;
	uint8_t *bytes;

	sql_exec(sql, "COMMIT");
	if (sql->error < 0)
		return log_cause(ctx, sql->error, lock->target, &sql->cause);
	if (sql->temporary.temporary)
		return save_large(ctx, sql, lock);

	bytes = sqlite3_serialize(sql->db, "main", &size, SQLITE_SERIALIZE_NOCOPY);
	if (!bytes || sql_seal(bytes, (size_t)size) < 0)
		return -ENOMEM;
	content = (struct span){ bytes, (size_t)size };
	sql->unchanged = atomic_is_current(lock, pieces_of(content));
	return sql->unchanged ? 0 : atomic_write(ctx, lock, 0644, content);
}

void sql_close(struct sql *sql)
{
	sqlite3_close(sql->db);
	mapping_close(&sql->file);
	atomic_release(&sql->temporary);
	*sql = (struct sql){ 0 };
}

int sql_may_replace(const struct context *ctx, const char *path, const struct sql_format *format)
{
	_cleanup_sql_ struct sql sql = { 0 };
	int r = sql_open(&sql, path, format);

	/* Only its name can tell a ruined database from a file that was named by mistake. */
	if (r == 0 || r == -ENOENT || r == -EBADMSG ||
	    (r == -ENOEXEC && (ends_with(path, ".db") || sql.file.bytes.size == 0)))
		return 0;
	if (r != -ENOEXEC && r != -EMEDIUMTYPE)
		return log_cause(ctx, r, path, &sql.cause);
	return log_error(ctx, r, "%s: not %s; remove it, or choose another name", path,
			 format->name);
}
bool sql_has_table(struct sql *sql, const char *name)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?");

	sql_bind_text(row, 1, name);
	return sql_step(sql, row);
}

sqlite3_stmt *sql_prepare(struct sql *sql, const char *text)
{
	sqlite3_stmt *statement = NULL;

	if (sql->error == 0)
		check(sql, sqlite3_prepare_v2(sql->db, text, -1, &statement, NULL));
	return statement;
}

bool sql_step(struct sql *sql, sqlite3_stmt *statement)
{
	int code;

	if (sql->error < 0)
		return false;
	code = sqlite3_step(statement);
	if (code == SQLITE_ROW)
		return true;
	check(sql, code);
	sqlite3_reset(statement);
	return false;
}

void sql_bind_text(sqlite3_stmt *statement, int parameter, const char *text)
{
	sqlite3_bind_text(statement, parameter, text, -1, SQLITE_STATIC);
}

void sql_bind_blob(sqlite3_stmt *statement, int parameter, struct span bytes)
{
	sqlite3_bind_blob64(statement, parameter, bytes.size > 0 ? (const void *)bytes.data : "",
			    bytes.size, SQLITE_STATIC);
}

/* SQLite gives NULL both for a NULL value and for lack of memory. */
static const void *column_bytes(struct sql *sql, const void *bytes)
{
	if (!bytes && sqlite3_errcode(sql->db) == SQLITE_NOMEM)
		check(sql, SQLITE_NOMEM);
	return bytes ? bytes : "";
}

const char *sql_text(struct sql *sql, sqlite3_stmt *statement, int column)
{
	return column_bytes(sql, sqlite3_column_text(statement, column));
}

struct span sql_blob(struct sql *sql, sqlite3_stmt *statement, int column)
{
	const void *bytes = sqlite3_column_blob(statement, column);

	return (struct span){ column_bytes(sql, bytes),
			      bytes ? (size_t)sqlite3_column_bytes(statement, column) : 0 };
}

void sql_fixed(struct sql *sql, sqlite3_stmt *statement, int column, uint8_t *target, size_t size)
{
	struct span bytes = sql_blob(sql, statement, column);

	if (bytes.size == size)
		memcpy(target, bytes.data, size);
	else
		sql_damaged(sql, "a digest has the wrong length");
}

/* A value counts as its type, and then as the eight bytes of its number or size, and its bytes. */
static void add_to_crc(uint32_t *crc, struct sql_value value)
{
	uint8_t head[1 + sizeof(uint64_t)] = { (uint8_t)value.type };
	uint64_t number = value.type == SQLITE_INTEGER ? (uint64_t)value.number : value.bytes.size;

	for (size_t i = 0; i < sizeof(number); i++)
		head[1 + i] = (uint8_t)(number >> 8 * i);
	crc32_add(crc, (struct span){ head, sizeof(head) });
	if (value.bytes.size > 0)
		crc32_add(crc, value.bytes);
}

void sql_insert_checked(struct sql *sql, sqlite3_stmt *insert, const struct sql_value *values,
			size_t count)
{
	uint32_t crc = 0;

	for (int i = 0; insert && i < (int)count; i++) {
		const struct sql_value *value = &values[i];

		if (value->type == SQLITE_INTEGER)
			sqlite3_bind_int64(insert, i + 1, value->number);
		else if (value->type == SQLITE_TEXT)
			sqlite3_bind_text64(insert, i + 1, (const char *)value->bytes.data,
					    value->bytes.size, SQLITE_STATIC, SQLITE_UTF8);
		else if (value->type == SQLITE_BLOB)
			sql_bind_blob(insert, i + 1, value->bytes);
		else
			sqlite3_bind_null(insert, i + 1);
		add_to_crc(&crc, *value);
	}
	if (insert)
		sqlite3_bind_int64(insert, (int)count + 1, crc);
	sql_step(sql, insert);
}

int sql_check_row(struct sql *sql, sqlite3_stmt *row)
{
	int last = sqlite3_column_count(row) - 1;
	uint32_t crc = 0;

	for (int i = 0; i < last; i++) {
		struct sql_value value = { .type = sqlite3_column_type(row, i) };

		if (value.type == SQLITE_INTEGER)
			value.number = sqlite3_column_int64(row, i);
		else if (value.type == SQLITE_NULL)
			value.type = 0;
		else
			value.bytes = sql_blob(sql, row, i);
		add_to_crc(&crc, value);
	}
	return crc == sqlite3_column_int64(row, last)
		       ? sql->error
		       : sql_damaged(sql, "a row does not match its checksum");
}

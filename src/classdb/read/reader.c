#include "classdb/read/reader.h"

#include "base/path.h"
#include "base/text.h"
#include "classdb/read/block.h"

/* The name PREFIX itself; or those that start with it, and match PATTERN if there is one. */
struct query {
	struct span prefix;
	bool exact;
	const char *pattern;
	const struct search_path *path;
};

/* The lower half of a rank. A preferred file has its place there, and the others their ids. */
#define RANK_PLAIN (1U << 30)
#define RANK_NESTED (1U << 31)
/* The upper half is the place of the database, with this on top. */
#define RANK_PRIVATE (1ULL << 63)

static void database_close(struct database *database)
{
	for (size_t i = 0; database->files && i < database->file_count; i++) {
		if (database->files[i])
			free(database->files[i]->path);
		free(database->files[i]);
	}
	free(database->files);
	sqlite3_finalize(database->probe);
	sqlite3_finalize(database->file_by_id);
	sqlite3_finalize(database->preference);
	sql_close(&database->sql);
	free(database->directory);
	free(database->path);
}

/* SIZE is that of its file. */
static int database_prepare(struct database *database, size_t size)
{
	_cleanup_statement_ sqlite3_stmt *count = NULL;
	struct sql *sql = &database->sql;

	database->scope = scope_load(sql);
	if (sql->version > 1)
		database->preference =
			sql_prepare(sql, "SELECT place FROM preferred WHERE file = ?");
	database->probe = sql_prepare(
		sql, "SELECT items, last, items_crc FROM block WHERE last >= ? ORDER BY last");
	database->file_by_id = sql_prepare(
		sql, "SELECT path, contents, size, digest, path_crc FROM file WHERE id = ?");
	count = sql_prepare(sql, "SELECT max(id) FROM file");
	while (sql_step(sql, count))
		database->file_count = (size_t)sqlite3_column_int64(count, 0);
	/* A row takes more bytes than this. */
	if (database->file_count > size / sizeof(struct digest))
		sql_damaged(sql, "it counts more files than it can hold");
	if (sql_status(sql) < 0)
		return sql_status(sql);

	if (!database->directory)
		database->directory = path_directory(database->in_memory ? "/" : database->path);
	database->files = calloc(database->file_count + 1, sizeof(struct recorded_file *));
	return database->directory && database->files ? 0 : -ENOMEM;
}

/* The file that PLACE stands for, which need not exist. */
static char *database_at(const char *place)
{
	_cleanup_free_ char *usual = NULL;
	_cleanup_free_ char *classic = NULL;

	if (!is_directory(place))
		return strdup(place);

	usual = path_join(place, CLASSDB_NAME);
	classic = path_join(place, CLASSDB_GCJ_NAME);
	if (!usual || !classic)
		return NULL;
	return !file_exists(usual) && file_exists(classic) ? TAKE_PTR(classic) : TAKE_PTR(usual);
}

bool place_has_database(const char *place)
{
	_cleanup_free_ char *file = database_at(place);

	return !file || file_exists(file);
}

/* Takes DATABASE over, whose handle is open or has failed. */
static int add_database(const struct context *ctx, struct search_path *path, const char *file,
			struct database *database, size_t size)
{
	struct database *added;
	int r = database_prepare(database, size);

	if (r < 0)
		return r == -ENOMEM ? r : classdb_failed(ctx, file, &database->sql);

	added = ARRAY_ADD(path);
	if (!added)
		return -ENOMEM;
	*added = *database;
	*database = (struct database){ 0 };
	return 0;
}

int search_path_adopt(const struct context *ctx, struct search_path *path, struct sql *sql)
{
	_cleanup_(database_close) struct database database = {
		.path = strdup("the path"), .sql = *sql, .position = path->count, .in_memory = true
	};

	*sql = (struct sql){ 0 };
	return database.path ? add_database(ctx, path, database.path, &database, SIZE_MAX)
			     : -ENOMEM;
}

int search_path_add_tables(const struct context *ctx, struct search_path *path, const char *file,
			   const struct sql_format *format, const char *directory)
{
	_cleanup_(database_close) struct database database = { strdup(file), strdup(directory),
							       .position = path->count };

	if (!database.path || !database.directory)
		return -ENOMEM;
	sql_open(&database.sql, file, format);
	database.sql.version = 1;
	return add_database(ctx, path, file, &database, database.sql.file.bytes.size);
}

int search_path_add(const struct context *ctx, struct search_path *path, const char *place)
{
	_cleanup_(database_close) struct database database = { .position = path->count };
	_cleanup_free_ char *file = database_at(place);
	struct sql *sql = &database.sql;
	int r;

	if (!file)
		return -ENOMEM;

	database.path = realpath(file, NULL);
	r = database.path ? 0 : last_error();
	if (r == -ENOENT && is_directory(place))
		return log_error(ctx, r,
				 "%s: has no " CLASSDB_NAME "; run make or 'jvmdb index' there",
				 place);
	if (!database.path)
		return log_errno(ctx, r, file);

	for (size_t i = 0; i < path->count; i++)
		if (streq(path->items[i].path, database.path))
			return 0;

	(path->unmapped ? sql_open_unmapped : sql_open)(sql, database.path, &classdb_format);
	return add_database(ctx, path, file, &database,
			    path->unmapped ? (size_t)sql->opened.st_size : sql->file.bytes.size);
}

int search_path_verify(const struct context *ctx, struct search_path *path)
{
	for (size_t i = 0; i < path->count; i++)
		if (!path->items[i].in_memory && sql_verify(&path->items[i].sql) < 0)
			return classdb_failed(ctx, path->items[i].path, &path->items[i].sql);
	return 0;
}

void search_path_close(struct search_path *path)
{
	for (size_t i = 0; i < path->count; i++)
		database_close(&path->items[i]);
	free(path->items);
	*path = (struct search_path){ 0 };
}

/* A probe does not read the whole file, so what it does read carries a checksum of its own. */
static int check_row(struct sql *sql, sqlite3_stmt *row, int column, int crc_column)
{
	if (crc32_of(sql_blob(sql, row, column)) != sqlite3_column_int64(row, crc_column))
		return sql_damaged(sql, "a row does not match its checksum");
	return 0;
}

static void set_rank(struct database *database, int64_t id, struct recorded_file *file)
{
	uint32_t within = (uint32_t)id;

	within |= file->identity.contents & CONTENTS_NESTED ? RANK_NESTED : RANK_PLAIN;
	if (database->preference) {
		sqlite3_bind_int64(database->preference, 1, id);
		file->preferred = sql_step(&database->sql, database->preference);
		if (file->preferred)
			within = (uint32_t)sqlite3_column_int(database->preference, 0);
		sqlite3_reset(database->preference);
	}
	file->rank = (uint64_t)database->position << 32 | within;
	if (file->is_private && !file->preferred)
		file->rank |= RANK_PRIVATE;
}

int database_file(struct database *database, int64_t id, const struct recorded_file **out)
{
	struct sql *sql = &database->sql;
	struct recorded_file *file;

	if (id < 1 || (uint64_t)id > database->file_count)
		return sql_damaged(sql, "an entry names no file");

	if (!database->files[id - 1])
		database->files[id - 1] = calloc(1, sizeof(*file));
	*out = file = database->files[id - 1];
	if (!file)
		return -ENOMEM;
	if (file->path)
		return 0;

	sqlite3_bind_int64(database->file_by_id, 1, id);
	if (!sql_step(sql, database->file_by_id))
		return sql_damaged(sql, "an entry names no file");

	file->path = path_absolute(database->directory, sql_text(sql, database->file_by_id, 0));
	identity_from_row(sql, database->file_by_id, 1, &file->identity);
	check_row(sql, database->file_by_id, 0, 4);
	file->is_dormant = file->identity.contents & CONTENTS_UNLISTED;
	file->is_unlisted = file->is_dormant || database->in_memory;
	file->identity.contents &= ~(unsigned)CONTENTS_UNLISTED;
	file->is_private =
		scope_is_private(database->scope, sql_text(sql, database->file_by_id, 0));
	set_rank(database, id, file);
	sqlite3_reset(database->file_by_id);
	return file->path ? sql_status(sql) : -ENOMEM;
}

static bool is_hidden(const struct search_path *path, const struct recorded_file *file)
{
	return file->is_dormant || (!path->nested && (file->identity.contents & CONTENTS_NESTED)) ||
	       (path->as_ext && file->is_private);
}

static int add_provider(const struct search_path *path, struct database *database,
			const struct block_item *item, struct providers *out)
{
	const struct recorded_file *file = NULL;
	struct provider *provider;
	int r = database_file(database, item->file, &file);

	if (r < 0 || !file || is_hidden(path, file))
		return r;

	provider = ARRAY_ADD(out);
	if (!provider)
		return -ENOMEM;
	*provider = (struct provider){
		.name = span_dup(item->name),
		.file = file,
		.kind = item->kind,
		.release = item->release,
		.crc = item->crc,
		.size = item->size,
	};
	out->count -= !provider->name;
	return provider->name ? 0 : -ENOMEM;
}

/* NAME ends with a NUL. */
static bool matches(const struct query *query, struct span name)
{
	size_t length = query->exact ? name.size : MIN(name.size, query->prefix.size);

	return span_equal(span_slice(name, 0, length), query->prefix) &&
	       (!query->pattern || sqlite3_strglob(query->pattern, (const char *)name.data) == 0);
}

static int search_block(struct database *database, struct span block, const struct query *query,
			struct providers *out)
{
	_cleanup_block_reader_ struct block_reader reader = block_reader_of(block);
	struct block_item item;

	while (block_next(&reader, &item)) {
		int r = matches(query, item.name) ? add_provider(query->path, database, &item, out)
						  : 0;

		if (r < 0)
			return r;
	}
	return reader.error == -EBADMSG ? sql_damaged(&database->sql, "a block of names is corrupt")
					: reader.error;
}

static int search_database(struct database *database, const struct query *query,
			   struct providers *out)
{
	sqlite3_stmt *row = database->probe;
	bool more = true;
	int r = 0;

	sqlite3_bind_text64(row, 1, (const char *)query->prefix.data, query->prefix.size,
			    SQLITE_STATIC, SQLITE_UTF8);
	while (r >= 0 && more && sql_step(&database->sql, row)) {
		r = check_row(&database->sql, row, 0, 2);
		if (r >= 0)
			r = search_block(database, sql_blob(&database->sql, row, 0), query, out);
		more = !query->exact &&
		       strncmp(sql_text(&database->sql, row, 1), (const char *)query->prefix.data,
			       query->prefix.size) == 0;
	}
	sqlite3_reset(row);
	return r;
}

static int conclude(const struct context *ctx, struct database *database, int r)
{
	return sql_check_unwritten(&database->sql) < 0
		       ? classdb_failed(ctx, database->path, &database->sql)
		       : r;
}

static int search(const struct context *ctx, struct search_path *path, struct query query,
		  struct providers *out)
{
	int r = 0;

	query.path = path;
	for (size_t i = 0; r >= 0 && i < path->count; i++)
		r = conclude(ctx, &path->items[i], search_database(&path->items[i], &query, out));
	return r;
}

int search_name(const struct context *ctx, struct search_path *path, const char *name,
		struct providers *out)
{
	return search(ctx, path, (struct query){ span_of(name), .exact = true }, out);
}

int search_prefix(const struct context *ctx, struct search_path *path, const char *prefix,
		  struct providers *out)
{
	return search(ctx, path, (struct query){ .prefix = span_of(prefix) }, out);
}

int search_glob(const struct context *ctx, struct search_path *path, const char *pattern,
		struct providers *out)
{
	struct span prefix = span_slice(span_of(pattern), 0, strcspn(pattern, "*?["));

	return search(ctx, path, (struct query){ prefix, .pattern = pattern }, out);
}

static int search_bindings(const struct search_path *path, struct database *database,
			   struct md5 md5, struct providers *out)
{
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(
		&database->sql, "SELECT name, file, crc, size FROM binding WHERE md5 = ?");

	if (row)
		sql_bind_blob(row, 1, HASH_SPAN(md5));
	if (!sql_step(&database->sql, row))
		return 0;
	return add_provider(path, database,
			    &(struct block_item){
				    .name = span_of(sql_text(&database->sql, row, 0)),
				    .kind = KIND_GCJ,
				    .file = (uint32_t)sqlite3_column_int64(row, 1),
				    .crc = (uint32_t)sqlite3_column_int64(row, 2),
				    .size = (uint64_t)sqlite3_column_int64(row, 3),
			    },
			    out);
}

int search_binding(const struct context *ctx, struct search_path *path, struct md5 md5,
		   struct providers *out)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < path->count; i++)
		r = conclude(ctx, &path->items[i],
			     search_bindings(path, &path->items[i], md5, out));
	return r;
}

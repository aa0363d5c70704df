/* Reads a class database into a catalog. */
#include "base/path.h"
#include "classdb/read/block.h"
#include "classdb/write/catalog.h"

/* Makes a failure of our own the handle's status, as one of SQLite's would be. */
static void keep_error(struct sql *sql, int r)
{
	if (r < 0 && sql->error == 0)
		sql->error = cause_errno(&sql->cause, r);
}

static int load_library(struct catalog *catalog, const char *directory, struct sql *sql,
			sqlite3_stmt *row)
{
	_cleanup_library_ struct library library = { 0 };
	_cleanup_free_ char *path = path_absolute(directory, sql_text(sql, row, 0));

	library.path = path ? path_relative(catalog->directory, path) : NULL;
	if (!library.path)
		return -ENOMEM;
	identity_from_row(sql, row, 1, &library.identity);
	sql_fixed(sql, row, 4, library.list_digest.bytes, sizeof(library.list_digest.bytes));
	return catalog_add_library(catalog, &library);
}

/* The libraries have the ids from 1 on, and are in the catalog from FIRST on. */
static int load_block(struct catalog *catalog, size_t first, struct span block)
{
	_cleanup_block_reader_ struct block_reader reader = block_reader_of(block);
	struct block_item item;

	while (block_next(&reader, &item)) {
		size_t index = (size_t)item.file - 1;
		struct library_entry entry = {
			.kind = (uint8_t)item.kind,
			.release = item.release,
			.crc = item.crc,
			.size = item.size,
		};

		/* The others come from bindings, and are derived again on saving. */
		if (index < catalog->libraries.count - first &&
		    library_add(&catalog->libraries.items[first + index], item.name, entry) < 0)
			return -ENOMEM;
	}
	return reader.error;
}

static void load_entries(struct catalog *catalog, size_t first, struct sql *sql)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT items FROM block ORDER BY last");

	while (sql_step(sql, row))
		keep_error(sql, load_block(catalog, first, sql_blob(sql, row, 0)));
}

static void load_bindings(struct catalog *catalog, struct sql *sql)
{
	_cleanup_statement_ sqlite3_stmt *capacity = sql_prepare(sql, "SELECT capacity FROM gcj");
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT md5, name, path, crc, binding.size"
				 " FROM binding JOIN file ON id = file");

	while (sql_step(sql, capacity))
		catalog->capacity = MAX(catalog->capacity, sqlite3_column_int64(capacity, 0));

	while (sql_step(sql, row)) {
		struct binding binding = {
			.crc = (uint32_t)sqlite3_column_int64(row, 3),
			.size = (uint64_t)sqlite3_column_int64(row, 4),
		};

		sql_fixed(sql, row, 0, binding.md5.bytes, sizeof(binding.md5.bytes));
		keep_error(sql,
			   catalog_add_binding(catalog, binding, span_of(sql_text(sql, row, 1)),
					       sql_text(sql, row, 2)));
	}
}

static void load_preferences(struct catalog *catalog, size_t first, struct sql *sql)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT file, place FROM preferred");

	while (sql_step(sql, row)) {
		size_t index = (size_t)sqlite3_column_int64(row, 0) - 1;

		if (index < catalog->libraries.count - first)
			catalog->libraries.items[first + index].preference =
				(uint32_t)sqlite3_column_int(row, 1);
	}
}

int catalog_load(struct catalog *catalog, const char *path, enum load_depth depth, struct sql *sql)
{
	_cleanup_statement_ sqlite3_stmt *row = NULL;
	_cleanup_free_ char *directory = NULL;
	_cleanup_free_ char *real = NULL;
	size_t first = catalog->libraries.count;

	if (sql_open(sql, path, &classdb_format) < 0 || sql_verify(sql) < 0)
		return sql_status(sql);

	real = realpath(path, NULL);
	directory = real ? path_directory(real) : NULL;
	keep_error(sql, directory ? 0 : last_error());

	row = sql_prepare(sql, "SELECT path, contents, size, digest, list_digest FROM file"
			       " WHERE contents != 0 ORDER BY id");
	while (sql_step(sql, row))
		keep_error(sql, load_library(catalog, directory, sql, row));
	if (first == 0)
		catalog->scope = scope_load(sql);
	if (sql->version > 1)
		load_preferences(catalog, first, sql);
	if (depth == LOAD_ALL)
		load_entries(catalog, first, sql);
	load_bindings(catalog, sql);
	return sql_status(sql);
}

/* Writes a catalog as a class database. Rows go in sorted, so equal catalogs give equal bytes. */
#include "base/parallel.h"
#include "base/text.h"
#include "classdb/read/block.h"
#include "classdb/write/catalog.h"
#include "classdb/write/merge.h"

static int compare_bound_paths(const void *left, const void *right)
{
	const struct binding *a = left;
	const struct binding *b = right;
	int order = strcmp(a->library, b->library);

	return order != 0 ? order : memcmp(a->md5.bytes, b->md5.bytes, sizeof(a->md5.bytes));
}

/*
 * Each library that bindings name joins the catalog, after the real ones, so that its classes are
 * found by name too. A binding's order becomes that library's id.
 */
static int add_bound_libraries(struct catalog *catalog)
{
	struct library *library = NULL;

	ARRAY_SORT(&catalog->bindings, compare_bound_paths);
	for (size_t i = 0; i < catalog->bindings.count; i++) {
		struct binding *binding = &catalog->bindings.items[i];
		struct library_entry entry = { .kind = KIND_GCJ,
					       .crc = binding->crc,
					       .size = binding->size };

		if (!library || !streq(library->path, binding->library)) {
			library = ARRAY_ADD(&catalog->libraries);
			if (!library)
				return -ENOMEM;
			library->path = strdup(binding->library);
		}
		binding->order = catalog->libraries.count;
		if (!library->path || library_add(library, span_of(binding->name), entry) < 0)
			return -ENOMEM;
	}
	for (size_t i = 0; i < catalog->libraries.count; i++)
		if (catalog->libraries.items[i].identity.contents == 0 &&
		    library_sort(&catalog->libraries.items[i]) < 0)
			return -ENOMEM;
	return 0;
}

static void save_files(struct sql *sql, const struct catalog *catalog)
{
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO file VALUES(NULL, ?, ?, ?, ?, ?, ?)");

	for (size_t i = 0; insert && i < catalog->libraries.count; i++) {
		const struct library *library = &catalog->libraries.items[i];

		sql_bind_text(insert, 1, library->path);
		sqlite3_bind_int64(insert, 2, library->identity.contents);
		sqlite3_bind_int64(insert, 3, (int64_t)library->identity.size);
		sql_bind_blob(insert, 4, HASH_SPAN(library->identity.digest));
		sql_bind_blob(insert, 5, HASH_SPAN(library->list_digest));
		sqlite3_bind_int64(insert, 6, crc32_of(span_of(library->path)));
		sql_step(sql, insert);
	}
}

static void save_bindings(struct sql *sql, const struct catalog *catalog)
{
	_cleanup_statement_ sqlite3_stmt *capacity = sql_prepare(sql, "INSERT INTO gcj VALUES(?)");
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO binding VALUES(?, ?, ?, ?, ?)");

	if (!insert)
		return;
	sqlite3_bind_int64(capacity, 1, catalog->capacity);
	sql_step(sql, capacity);

	for (size_t i = 0; i < catalog->bindings.count; i++) {
		const struct binding *binding = &catalog->bindings.items[i];

		sql_bind_blob(insert, 1, HASH_SPAN(binding->md5));
		sql_bind_text(insert, 2, binding->name);
		sqlite3_bind_int64(insert, 3, (int64_t)binding->order);
		sqlite3_bind_int64(insert, 4, binding->crc);
		sqlite3_bind_int64(insert, 5, (int64_t)binding->size);
		sql_step(sql, insert);
	}
}

struct packed_block {
	const char *last;
	struct buffer items;
};

/* The blocks of one range of names. */
struct packed_range {
	ARRAY(struct packed_block) blocks;
};

struct block_writer {
	const struct catalog *catalog;
	struct merge_ranges ranges;
	struct sql *sql;
	sqlite3_stmt *insert;
};

static void packed_range_release(void *item)
{
	struct packed_range *range = item;

	for (size_t i = 0; i < range->blocks.count; i++)
		buffer_release(&range->blocks.items[i].items);
	free(range->blocks.items);
}

static int pack_range(void *data, size_t index, void *packed)
{
	const struct block_writer *writer = data;
	struct packed_range *range = packed;
	_cleanup_merge_ struct merge merge = { 0 };
	struct packed_block *block = NULL;
	struct span last = span_of("");
	struct merge_item next;
	int r = merge_start(&merge, writer->catalog->libraries.items,
			    writer->catalog->libraries.count, writer->ranges.bounds[index],
			    writer->ranges.bounds[index + 1]);

	while (r >= 0 && merge_next(&merge, &next)) {
		const struct block_item item = {
			.name = span_of(next.name),
			.kind = next.entry->kind,
			.file = (uint32_t)next.library + 1,
			.release = next.entry->release,
			.crc = next.entry->crc,
			.size = next.entry->size,
		};

		/* All the providers of a name share a block, so that one probe finds them. */
		if (!block ||
		    (block->items.size >= BLOCK_TARGET_SIZE && !span_equal(item.name, last))) {
			block = ARRAY_ADD(&range->blocks);
			if (!block)
				return -ENOMEM;
			buffer_reserve(&block->items, BLOCK_TARGET_SIZE + BLOCK_TARGET_SIZE / 4);
		}
		block_append(&block->items, last, &item);
		block->last = next.name;
		last = item.name;
		r = buffer_status(&block->items);
	}
	return r;
}

static int insert_range(void *data, size_t index, void *packed)
{
	const struct block_writer *writer = data;
	const struct packed_range *range = packed;

	(void)index;
	for (size_t i = 0; i < range->blocks.count; i++) {
		struct span items = buffer_span(&range->blocks.items[i].items);

		sql_bind_text(writer->insert, 1, range->blocks.items[i].last);
		sql_bind_blob(writer->insert, 2, items);
		sqlite3_bind_int64(writer->insert, 3, crc32_of(items));
		sql_step(writer->sql, writer->insert);
	}
	return 0;
}

static int save_entries(struct sql *sql, const struct catalog *catalog)
{
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO block VALUES(?, ?, ?)");
	struct block_writer writer = { catalog, .sql = sql, insert };
	int r = merge_split(catalog->libraries.items, catalog->libraries.count, &writer.ranges);

	if (r < 0 || !insert)
		return r;
	return parallel_in_order(
		&silent_context, NULL,
		&(struct ordered_work){ writer.ranges.count, sizeof(struct packed_range),
					pack_range, insert_range, packed_range_release, &writer });
}

int catalog_save_names(const struct catalog *catalog, struct sql *sql)
{
	save_files(sql, catalog);
	return save_entries(sql, catalog);
}

static uint32_t version_needed(const struct catalog *catalog)
{
	if (catalog->scope.asked > SCOPE_NESTED || catalog->scope.configured)
		return 3;
	for (size_t i = 0; i < catalog->libraries.count; i++)
		if (catalog->libraries.items[i].preference > 0)
			return 2;
	return catalog->scope.asked ? 2 : 1;
}

static void save_scope(struct sql *sql, struct index_scope scope, uint32_t version)
{
	_cleanup_statement_ sqlite3_stmt *insert = NULL;

	sql_exec(sql, version > 2 ? CLASSDB_SCOPE_3 : CLASSDB_SCOPE_2);
	insert = sql_prepare(sql, version > 2 ? "INSERT INTO scope VALUES(?, ?)"
					      : "INSERT INTO scope VALUES(?)");
	if (!insert)
		return;
	sqlite3_bind_int64(insert, 1, scope.asked);
	if (version > 2)
		sqlite3_bind_int64(insert, 2, scope.configured);
	sql_step(sql, insert);
}

static void save_preferences(struct sql *sql, const struct catalog *catalog)
{
	_cleanup_statement_ sqlite3_stmt *insert = NULL;

	sql_exec(sql, CLASSDB_PREFERRED);
	insert = sql_prepare(sql, "INSERT INTO preferred VALUES(?, ?)");
	for (size_t i = 0; insert && i < catalog->libraries.count; i++) {
		if (catalog->libraries.items[i].preference == 0)
			continue;
		sqlite3_bind_int64(insert, 1, (int64_t)i + 1);
		sqlite3_bind_int64(insert, 2, catalog->libraries.items[i].preference);
		sql_step(sql, insert);
	}
}

static int fill(struct catalog *catalog, struct sql *sql)
{
	struct sql_format format = classdb_format;
	int r;

	catalog_sort(catalog);
	r = add_bound_libraries(catalog);
	if (r < 0)
		return r;

	format.version = version_needed(catalog);
	sql_create(sql, &format);
	if (format.version > 1) {
		save_preferences(sql, catalog);
		save_scope(sql, catalog->scope, format.version);
	}
	save_files(sql, catalog);
	save_bindings(sql, catalog);
	return save_entries(sql, catalog);
}

int catalog_serve(const struct context *ctx, struct catalog *catalog, struct search_path *path)
{
	_cleanup_sql_ struct sql sql = { 0 };
	int r = fill(catalog, &sql);

	return r < 0 ? r : search_path_adopt(ctx, path, &sql);
}

int catalog_save(const struct context *ctx, struct catalog *catalog, const struct lock *lock)
{
	_cleanup_sql_ struct sql sql = { 0 };
	int r = fill(catalog, &sql);

	if (r < 0)
		return r;
	r = sql_save(ctx, &sql, lock);
	if (r < 0)
		return r;
	log_info(ctx, "%s: %s, with %zu files", lock->target,
		 sql.unchanged ? "unchanged" : "written", catalog->libraries.count);
	return 0;
}

#include "base/cursor.h"
#include "base/path.h"
#include "base/text.h"
#include "format/delta.h"
#include "format/jmod.h"
#include "jmods/record/record.h"
#include "jmods/record/schema.h"

static bool is_null(sqlite3_stmt *row, int column)
{
	return sqlite3_column_type(row, column) == SQLITE_NULL;
}

static void read_digest(struct sql *sql, sqlite3_stmt *row, int column, struct digest *digest)
{
	sql_fixed(sql, row, column, digest->bytes, sizeof(digest->bytes));
}

/* Rows refer to each other by an id that counts from 1 with no gaps. */
static uint64_t read_index(sqlite3_stmt *row, int column)
{
	return (uint64_t)sqlite3_column_int64(row, column) - 1;
}

static int load_packs(struct sql *sql, struct record *record)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT id, frame FROM pack ORDER BY id");
	size_t total = 0;

	while (sql_step(sql, row)) {
		struct buffer *pack = ARRAY_ADD(&record->packs);
		int r = pack ? delta_decode(span_of(""), sql_blob(sql, row, 1), PACK_MAX_SIZE, pack)
			     : -ENOMEM;

		if (r == -ENOMEM)
			return r;
		total += pack->size;
		if (r < 0 || read_index(row, 0) != record->packs.count - 1 ||
		    total > PACKS_MAX_SIZE)
			return sql_damaged(sql, "a pack cannot be read");
	}
	return sql_status(sql);
}

/* Reads the three columns from FIRST on: pack, start and size. */
static struct span read_packed(struct sql *sql, sqlite3_stmt *row, int first,
			       const struct record *record)
{
	uint64_t pack = read_index(row, first);
	bool exists = pack < record->packs.count;
	struct cursor cursor =
		cursor_le(exists ? buffer_span(&record->packs.items[pack]) : span_of(""));
	struct span bytes;

	if (record->is_outline)
		return span_of("");
	cursor_seek(&cursor, (uint64_t)sqlite3_column_int64(row, first + 1));
	bytes = cursor_take(&cursor, (uint64_t)sqlite3_column_int64(row, first + 2));
	if (!exists || cursor.overrun)
		sql_damaged(sql, "a row points outside the packs");
	return bytes;
}

static int load_modules(struct sql *sql, struct record *record)
{
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(
		sql,
		"SELECT id, name, image_digest, jmod_digest, original, pack, start, size, jmod_size"
		" FROM module ORDER BY id");
	const char *previous = "";

	while (sql_step(sql, row)) {
		struct recorded_module *module = ARRAY_ADD(&record->modules);

		if (!module || strings_add(&module->rows.owned, sql_text(sql, row, 1)) < 0)
			return -ENOMEM;
		module->rows.name = module->rows.owned.items[0];
		if (read_index(row, 0) != record->modules.count - 1 ||
		    strcmp(previous, module->rows.name) >= 0)
			return sql_damaged(sql, "the modules are out of order");
		previous = module->rows.name;

		read_digest(sql, row, 2, &module->image_digest);
		module->rows.has_file_digest = !is_null(row, 3);
		if (module->rows.has_file_digest)
			read_digest(sql, row, 3, &module->rows.file_digest);
		module->rows.original = sqlite3_column_int(row, 4) != 0;
		module->rows.file_size = (uint32_t)sqlite3_column_int64(row, 8);
		module->rows.ordered = !is_null(row, 5);
		if (module->rows.ordered)
			buffer_append(&module->layout, read_packed(sql, row, 5, record));
		if (module->layout.failed)
			return -ENOMEM;
	}
	return sql_status(sql);
}

enum entry_column {
	COLUMN_MODULE,
	COLUMN_NAME,
	COLUMN_PATH,
	COLUMN_DIGEST,
	COLUMN_BASE_DIGEST,
	COLUMN_PACK,
	COLUMN_START,
	COLUMN_SIZE,
	COLUMN_FRAME,
	COLUMN_ID,
};

static int load_frame(struct sql *sql, sqlite3_stmt *row, struct module *module,
		      struct entry *entry)
{
	_cleanup_buffer_ struct buffer frame = { 0 };

	buffer_append(&frame, sql_blob(sql, row, COLUMN_FRAME));
	entry->form = FORM_FRAME;
	return module_keep(module, entry, &frame);
}

static int load_entries(struct sql *sql, const struct install *install, struct record *record,
			bool *has_pieces)
{
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(
		sql, "SELECT module, name, path, digest, base_digest, pack, start, size, frame, id"
		     " FROM entry ORDER BY id");

	while (sql_step(sql, row)) {
		uint64_t index = read_index(row, COLUMN_MODULE);
		struct span name = sql_blob(sql, row, COLUMN_NAME);
		struct module *module;
		struct entry *entry;
		int r = 0;

		if (index >= record->modules.count || !jmod_name_valid(name))
			return sql_damaged(sql, "an entry has no module, or an unsafe name");
		module = &record->modules.items[index].rows;
		entry = module_add(module, install, name);
		if (!entry)
			return -ENOMEM;

		if (!is_null(row, COLUMN_PATH)) {
			struct span path = sql_blob(sql, row, COLUMN_PATH);

			if (!jmod_name_valid(path) || entry_is_class(entry))
				return sql_damaged(sql, "an entry has an unsafe path");
			if (module_move(module, entry, span_dup(path)) < 0)
				return -ENOMEM;
		}
		entry->has_digest = !is_null(row, COLUMN_DIGEST);
		if (entry->has_digest)
			read_digest(sql, row, COLUMN_DIGEST, &entry->digest);
		entry->is_delta = !is_null(row, COLUMN_BASE_DIGEST) && is_null(row, COLUMN_PACK);
		if (entry->is_delta)
			read_digest(sql, row, COLUMN_BASE_DIGEST, &entry->base_digest);
		entry->size = (uint32_t)sqlite3_column_int64(row, COLUMN_SIZE);
		if (!is_null(row, COLUMN_PACK)) {
			entry->form = FORM_WHOLE;
			entry->data = read_packed(sql, row, COLUMN_PACK, record);
		} else if (!is_null(row, COLUMN_FRAME)) {
			r = load_frame(sql, row, module, entry);
		} else if (!is_null(row, COLUMN_SIZE)) {
			entry->form = FORM_PIECES;
			entry->row = sqlite3_column_int64(row, COLUMN_ID);
			*has_pieces = true;
		} else if (!entry->path || entry->is_delta) {
			r = sql_damaged(sql, "an entry has no content");
		}
		if (r < 0)
			return r;
	}
	return sql_status(sql);
}

static int load_omissions(struct sql *sql, struct record *record)
{
	_cleanup_statement_ sqlite3_stmt *row = NULL;

	if (!sql_has_table(sql, "omission"))
		return sql_status(sql);
	row = sql_prepare(sql, "SELECT module, name, size FROM omission ORDER BY rowid");
	while (sql_step(sql, row)) {
		uint64_t index = read_index(row, 0);

		if (index >= record->modules.count)
			return sql_damaged(sql, "an omission has no module");
		if (module_omit(&record->modules.items[index].rows, sql_blob(sql, row, 1),
				(uint32_t)sqlite3_column_int64(row, 2)) < 0)
			return -ENOMEM;
	}
	return sql_status(sql);
}

static int load_tables(struct sql *sql, const struct install *install, struct record *record)
{
	bool has_pieces = false;
	int r = record->is_outline ? 0 : load_packs(sql, record);

	if (r < 0)
		return r;
	r = load_modules(sql, record);
	if (r < 0)
		return r;
	if (!record_find(record, JAVA_BASE))
		return sql_damaged(sql, "it has no " JAVA_BASE);
	r = load_omissions(sql, record);
	if (r < 0)
		return r;
	r = load_entries(sql, install, record, &has_pieces);
	return r < 0 || !has_pieces ? r : piece_table_open(sql, &record->pieces);
}

int record_load(const struct install *install, struct record *record, struct cause *cause)
{
	_cleanup_free_ char *name = path_join("lib", path_name(install->record_path));
	/* One in the JDK may be a link, which has to be followed inside the root. */
	_cleanup_free_ char *path = !name ? NULL
				    : starts_with(name, "lib/" RECORD_NAME)
					    ? install_path(install, name)
					    : strdup(install->record_path);
	_cleanup_sql_ struct sql sql = { 0 };
	int r;

	if (!path)
		return -ENOMEM;
	if (sql_open(&sql, path, &record_format_2) < 0 || sql_verify(&sql) < 0)
		r = sql_status(&sql);
	else
		r = load_tables(&sql, install, record);
	*cause = sql.cause;
	return r;
}

#include "base/parallel.h"
#include "format/delta.h"
#include "format/elf.h"
#include "jmods/record/record.h"
#include "jmods/record/schema.h"

enum {
	/* With more than this to pack, the smallest result would take minutes. */
	THOROUGH_MAX_SIZE = 16 << 20
};

/* Each compresses best among its own kind. */
enum pack_kind {
	PACK_LAYOUTS,
	PACK_PROGRAMS,
	PACK_OTHER,
};

struct pack {
	enum pack_kind kind;
	struct buffer content;
	struct buffer frame;
};

/* Where one content is, for all the entries that have it. */
struct slot {
	struct digest digest;
	size_t pack;
	size_t start;
};

struct packer {
	ARRAY(struct pack) packs;
	ARRAY(struct slot) slots;
	size_t total;
};

static void packer_release(struct packer *packer)
{
	for (size_t i = 0; i < packer->packs.count; i++) {
		buffer_release(&packer->packs.items[i].content);
		buffer_release(&packer->packs.items[i].frame);
	}
	free(packer->packs.items);
	free(packer->slots.items);
}

static struct pack *pack_with_room(struct packer *packer, enum pack_kind kind, struct span content)
{
	struct pack *pack;

	for (size_t i = 0; i < packer->packs.count; i++) {
		pack = &packer->packs.items[i];
		if (pack->kind == kind && pack->content.size + content.size <= PACK_MAX_SIZE)
			return pack;
	}
	pack = ARRAY_ADD(&packer->packs);
	if (pack)
		pack->kind = kind;
	return pack;
}

static const struct slot *place(struct packer *packer, enum pack_kind kind, struct span content)
{
	struct digest digest = digest_of(content);
	struct pack *pack;
	struct slot *slot;

	for (size_t i = 0; i < packer->slots.count; i++)
		if (digest_equal(packer->slots.items[i].digest, digest))
			return &packer->slots.items[i];

	pack = pack_with_room(packer, kind, content);
	slot = pack ? ARRAY_ADD(&packer->slots) : NULL;
	if (!slot)
		return NULL;
	*slot = (struct slot){ digest, (size_t)(pack - packer->packs.items), pack->content.size };
	buffer_append(&pack->content, content);
	packer->total += content.size;
	return pack->content.failed ? NULL : slot;
}

static void bind_size(sqlite3_stmt *statement, int parameter, size_t value)
{
	sqlite3_bind_int64(statement, parameter, (sqlite3_int64)value);
}

/* Binds the three parameters from FIRST on: pack, start and size. */
static int bind_packed(sqlite3_stmt *statement, int first, struct packer *packer,
		       enum pack_kind kind, struct span content)
{
	const struct slot *slot = place(packer, kind, content);

	if (!slot)
		return -ENOMEM;
	bind_size(statement, first, slot->pack + 1);
	bind_size(statement, first + 1, slot->start);
	bind_size(statement, first + 2, content.size);
	return 0;
}

static int insert_entries(const struct install *install, struct sql *sql,
			  const struct module *module, size_t id, struct packer *packer)
{
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO entry VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");

	for (size_t i = 0; insert && i < module->entries.count; i++) {
		const struct entry *entry = &module->entries.items[i];

		sqlite3_clear_bindings(insert);
		bind_size(insert, 1, id);
		sql_bind_text(insert, 2, entry->name);
		if (entry->moved)
			sql_bind_text(insert, 3, entry->path);
		/* The seal vouches for what is in a pack. */
		if (entry->has_digest && entry->form != FORM_WHOLE)
			sql_bind_blob(insert, 4, HASH_SPAN(entry->digest));
		if (entry->is_delta)
			sql_bind_blob(insert, 5, HASH_SPAN(entry->base_digest));
		if (entry->form == FORM_WHOLE) {
			enum pack_kind kind =
				elf_has_magic(entry->data) ? PACK_PROGRAMS : PACK_OTHER;

			if (bind_packed(insert, 6, packer, kind, entry->data) < 0)
				return -ENOMEM;
		} else if (entry->form == FORM_FRAME) {
			sql_bind_blob(insert, 9, entry->data);
		} else if (entry->form == FORM_IN_JMOD) {
			sqlite3_bind_int64(insert, 8, (sqlite3_int64)entry->size);
		}
		sql_step(sql, insert);
		if (entry->form == FORM_IN_JMOD) {
			int r = piece_table_insert(install, sql, entry,
						   sqlite3_last_insert_rowid(sql->db));

			if (r < 0)
				return r;
		}
	}
	return 0;
}

static void insert_omissions(struct sql *sql, const struct record *record)
{
	_cleanup_statement_ sqlite3_stmt *insert = NULL;

	sql_exec(sql, OMISSION_TABLE);
	insert = sql_prepare(sql, "INSERT INTO omission VALUES(?, ?, ?)");
	for (size_t i = 0; i < record->modules.count; i++) {
		const struct module *rows = &record->modules.items[i].rows;

		for (size_t j = 0; j < rows->omissions.count; j++) {
			bind_size(insert, 1, i + 1);
			sql_bind_text(insert, 2, rows->omissions.items[j].name);
			sqlite3_bind_int64(insert, 3, (sqlite3_int64)rows->omissions.items[j].size);
			sql_step(sql, insert);
		}
	}
}

static int insert_module(struct sql *sql, const struct recorded_module *module,
			 struct packer *packer)
{
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO module VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?)");

	sql_bind_text(insert, 1, module->rows.name);
	sql_bind_blob(insert, 2, HASH_SPAN(module->image_digest));
	if (module->rows.has_file_digest)
		sql_bind_blob(insert, 3, HASH_SPAN(module->rows.file_digest));
	bind_size(insert, 4, module->rows.original);
	bind_size(insert, 8, module->rows.file_size);
	if (module->rows.ordered &&
	    bind_packed(insert, 5, packer, PACK_LAYOUTS, buffer_span(&module->layout)) < 0)
		return -ENOMEM;
	sql_step(sql, insert);
	return 0;
}

static int compress_pack(void *data, size_t index)
{
	struct packer *packer = data;
	struct pack *pack = &packer->packs.items[index];

	return delta_encode(span_of(""), buffer_span(&pack->content),
			    packer->total > THOROUGH_MAX_SIZE ? DELTA_QUICK : DELTA_THOROUGH,
			    &pack->frame);
}

static int insert_packs(const struct context *ctx, struct sql *sql, struct packer *packer)
{
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO pack VALUES(NULL, ?)");
	int r = parallel_for(ctx, NULL, packer->packs.count, compress_pack, packer);

	for (size_t i = 0; r >= 0 && i < packer->packs.count; i++) {
		sql_bind_blob(insert, 1, buffer_span(&packer->packs.items[i].frame));
		sql_step(sql, insert);
	}
	return r;
}

static bool needs_pieces(const struct record *record)
{
	for (size_t i = 0; i < record->modules.count; i++)
		for (size_t j = 0; j < record->modules.items[i].rows.entries.count; j++)
			if (record->modules.items[i].rows.entries.items[j].form == FORM_IN_JMOD)
				return true;
	return false;
}

int record_save(const struct install *install, const struct record *record, const struct lock *lock)
{
	const struct context *ctx = install->ctx;
	_cleanup_(packer_release) struct packer packer = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };
	int r = needs_pieces(record) ? sql_create_large(ctx, &sql, &record_format_2, lock)
				     : sql_create(&sql, &record_format_1);

	if (r < 0)
		return r;
	for (size_t i = 0; i < record->modules.count; i++) {
		r = insert_module(&sql, &record->modules.items[i], &packer);
		if (r < 0)
			return r;
		r = insert_entries(install, &sql, &record->modules.items[i].rows, i + 1, &packer);
		if (r < 0)
			return r;
	}
	if (record_omits_debug(record))
		insert_omissions(&sql, record);
	if (packer.total > PACKS_MAX_SIZE)
		return log_error(ctx, -EFBIG, "%s: would hold over %d MB of whole files",
				 lock->target, PACKS_MAX_SIZE >> 20);
	r = insert_packs(ctx, &sql, &packer);
	return r < 0 ? r : sql_save(ctx, &sql, lock);
}

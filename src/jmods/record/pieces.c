#include "jmods/record/pieces.h"

#include "base/mutex.h"
#include "base/scratch.h"
#include "format/delta.h"
#include "format/jmod.h"

enum {
	/* Stripping or patching a file moves its parts by less than this. */
	BASE_MARGIN = 1 << 20
};

struct piece_table {
	pthread_mutex_t mutex;
	struct sql sql;
};

/* What the piece at OFFSET is a delta against. */
static struct span base_part(const struct pieces *base, uint64_t offset)
{
	uint64_t end = MIN(offset + PIECE_SIZE + BASE_MARGIN, base->size);

	if (base->mapping)
		mapping_forget(base->mapping);
	return span_slice(pieces_span(base), (size_t)MIN(offset - MIN(offset, BASE_MARGIN), end),
			  (size_t)end);
}

int piece_table_open(struct sql *sql, struct piece_table **table)
{
	*table = malloc(sizeof(**table));
	if (!*table)
		return -ENOMEM;
	**table = (struct piece_table){ PTHREAD_MUTEX_INITIALIZER, *sql };
	*sql = (struct sql){ 0 };
	return 0;
}

void piece_table_close(struct piece_table *table)
{
	if (table)
		sql_close(&table->sql);
	free(table);
}

int piece_table_read(struct piece_table *table, const struct entry *entry, uint64_t offset,
		     const struct pieces *base, struct buffer *out, struct cause *cause)
{
	LOCK_SCOPE(&table->mutex);
	struct sql *sql = &table->sql;
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT frame FROM piece WHERE entry = ? AND number = ?");
	struct span frame = span_of("");
	int r;

	mapping_forget(&sql->file);
	sqlite3_bind_int64(row, 1, entry->row);
	sqlite3_bind_int64(row, 2, (int64_t)(offset / PIECE_SIZE));
	if (sql_step(sql, row))
		frame = sql_blob(sql, row, 0);
	r = sql_status(sql) < 0 ? sql_status(sql)
				: delta_decode(base_part(base, offset), frame, PIECE_SIZE, out);
	if (r == -ENOMEM)
		return r;
	if (r < 0 || out->size != MIN(PIECE_SIZE, entry->size - offset))
		return cause_set(cause, -EBADMSG, "damaged: entry %s is wrong", entry->name);
	return 0;
}

static int insert_each(struct sql *sql, const struct pieces *content, const struct pieces *base,
		       int64_t id, struct cause *cause)
{
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO piece VALUES(?, ?, ?)");
	_cleanup_buffer_ struct buffer frame = { 0 };

	for (uint64_t offset = 0; offset < content->size && sql_status(sql) == 0;
	     offset += PIECE_SIZE) {
		struct span piece;
		int r = pieces_read(content, offset, &piece, cause);

		if (r < 0)
			return r;
		if (scratch_interrupted())
			return cause_errno(cause, -EINTR);
		r = delta_encode(base_part(base, offset), piece, DELTA_QUICK, &frame);
		if (r < 0)
			return r;
		sqlite3_bind_int64(insert, 1, id);
		sqlite3_bind_int64(insert, 2, (int64_t)(offset / PIECE_SIZE));
		sql_bind_blob(insert, 3, buffer_span(&frame));
		sql_step(sql, insert);
	}
	return 0;
}

int piece_table_insert(const struct install *install, struct sql *sql, const struct entry *entry,
		       int64_t id)
{
	_cleanup_base_ struct base base = BASE_NONE;
	_cleanup_jmod_ struct jmod jmod = { 0 };
	struct cause cause;
	int r = entry->is_delta ? base_open(&base, install, entry) : 0;

	if (r < 0)
		return log_errno(install->ctx, r, entry->name);
	r = jmod_open_entry(&jmod, entry->jmod, entry->position, &cause);
	if (r < 0)
		return log_cause(install->ctx, r, entry->jmod, &cause);
	r = insert_each(sql, &jmod.content, &base.pieces, id, &cause);
	return r < 0 ? log_cause(install->ctx, r, entry->jmod, &cause) : 0;
}

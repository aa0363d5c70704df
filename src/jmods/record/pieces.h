/* The entries of a record that are stored in pieces, so that no size of entry strains memory. */
#pragma once

#include "base/sql.h"
#include "jmods/module/module.h"

/* A loaded record's file, kept open. Threads may share it. */
struct piece_table;

/* Takes SQL over. */
int piece_table_open(struct sql *sql, struct piece_table **table);
void piece_table_close(struct piece_table *table);
/* Puts in OUT the piece at OFFSET of a FORM_PIECES entry. BASE is empty unless it is a delta. */
int piece_table_read(struct piece_table *table, const struct entry *entry, uint64_t offset,
		     const struct pieces *base, struct buffer *out, struct cause *cause);

/* Copies a FORM_IN_JMOD entry, whose row has this ID, from its jmod into the record. */
int piece_table_insert(const struct install *install, struct sql *sql, const struct entry *entry,
		       int64_t id);

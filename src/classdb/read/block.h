/*
 * The names of a class database, in sorted blocks of a few dozen to a row. A row for each name
 * would be three times as large, and inserting them would take longer than all the rest of a build.
 */
#pragma once

#include "base/cursor.h"
#include "classdb/read/schema.h"

enum {
	/* A block ends at the first new name past this size, so that four fit a page. */
	BLOCK_TARGET_SIZE = 850
};

/* One file's copy of a name. */
struct block_item {
	struct span name;
	enum kind kind;
	uint32_t file; /* its id */
	uint16_t release;
	uint32_t crc;
	uint64_t size;
};

/* PREVIOUS is the name of the item before. Check BLOCK for a failed allocation. */
void block_append(struct buffer *block, struct span previous, const struct block_item *item);

struct block_reader {
	struct cursor cursor;
	struct buffer name;
	int error; /* -EBADMSG or -ENOMEM */
};

#define _cleanup_block_reader_ _cleanup_(block_reader_release)

struct block_reader block_reader_of(struct span block);
/* False at the end, or with an error. The item's name lasts until the next call. */
bool block_next(struct block_reader *reader, struct block_item *item);
void block_reader_release(struct block_reader *reader);

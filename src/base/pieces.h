/*
 * Content of any size, read one piece at a time so that it never has to fit in memory. Reading
 * forwards is cheap, and going back may mean starting again.
 */
#pragma once

#include "base/context.h"
#include "base/file.h"

/* jmod_resources stores large entries in pieces of this size, so it never changes. */
enum {
	PIECE_SIZE = 4 << 20
};

/* It owns nothing. */
struct pieces {
	uint64_t size;
	const uint8_t *bytes;          /* all of it, or NULL if READ has to be asked */
	const struct mapping *mapping; /* whose pages to give back along the way, or NULL */
	int (*read)(void *data, uint64_t offset, struct span *piece, struct cause *cause);
	void *data;
};

typedef void span_sink(void *data, struct span bytes);

/* MAPPING may be NULL. */
static inline struct pieces pieces_within(const struct mapping *mapping, struct span bytes)
{
	return (struct pieces){ bytes.size, bytes.size > 0 ? bytes.data : (const uint8_t *)"",
				.mapping = mapping };
}

static inline struct pieces pieces_of(struct span bytes)
{
	return pieces_within(NULL, bytes);
}

static inline struct pieces pieces_mapped(const struct mapping *mapping)
{
	return pieces_within(mapping, mapping->bytes);
}

/* All the bytes of pieces that have them. */
static inline struct span pieces_span(const struct pieces *pieces)
{
	return (struct span){ pieces->bytes, (size_t)pieces->size };
}

/* OFFSET is a multiple of PIECE_SIZE. Only the last piece is short; each lasts until the next. */
int pieces_read(const struct pieces *pieces, uint64_t offset, struct span *piece,
		struct cause *cause);
int pieces_each(const struct pieces *pieces, span_sink *take, void *data, struct cause *cause);
/* Appends any part to OUT, or gives -ENODATA for one that reaches past the end. */
int pieces_append(const struct pieces *pieces, uint64_t offset, uint64_t size, struct buffer *out,
		  struct cause *cause);
int pieces_compare(const struct pieces *a, const struct pieces *b, bool *equal,
		   struct cause *cause);
/* As pieces_each(), for a mapping, which cannot fail. */
void mapping_each(const struct mapping *mapping, span_sink *take, void *data);

/*
 * The bounds-checked reader that every parser uses. A read past the end yields zeros or an empty
 * span and sets OVERRUN for good, so a parser checks once, after a whole record.
 */
#pragma once

#include "base/buffer.h"

struct cursor {
	struct span bytes;
	size_t position;
	bool big_endian;
	bool overrun;
};

static inline struct cursor cursor_le(struct span bytes)
{
	return (struct cursor){ .bytes = bytes };
}

static inline struct cursor cursor_be(struct span bytes)
{
	return (struct cursor){ .bytes = bytes, .big_endian = true };
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return cursor->bytes.size - cursor->position;
}

static inline void cursor_seek(struct cursor *cursor, uint64_t position)
{
	cursor->overrun |= position > cursor->bytes.size;
	cursor->position = cursor->overrun ? cursor->bytes.size : (size_t)position;
}

static inline struct span cursor_take(struct cursor *cursor, uint64_t size)
{
	size_t start = cursor->position;

	if (size > cursor_left(cursor)) {
		cursor->overrun = true;
		cursor->position = cursor->bytes.size;
		return span_of("");
	}
	cursor->position += (size_t)size;
	return span_slice(cursor->bytes, start, cursor->position);
}

/* A span_sink that takes BYTES from a cursor, and overruns it if they are not what comes next. */
static inline void cursor_expect(void *data, struct span bytes)
{
	struct cursor *cursor = data;

	if (!span_equal(bytes, cursor_take(cursor, bytes.size)))
		cursor->overrun = true;
}

/* An unsigned integer of WIDTH bytes, 8 at most. */
static inline uint64_t cursor_uint(struct cursor *cursor, size_t width)
{
	struct span bytes = cursor_take(cursor, width);
	uint64_t value = 0;

	if (bytes.size != width)
		return 0;
	for (size_t i = 0; i < width; i++)
		value = value << 8 | bytes.data[cursor->big_endian ? i : width - 1 - i];
	return value;
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
	return (uint8_t)cursor_uint(cursor, 1);
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
	return (uint16_t)cursor_uint(cursor, 2);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	return (uint32_t)cursor_uint(cursor, 4);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	return cursor_uint(cursor, 8);
}

/* A NUL-terminated string, or "" with OVERRUN set if it has no end. */
static inline const char *cursor_string(struct cursor *cursor)
{
	struct span rest = span_slice(cursor->bytes, cursor->position, cursor->bytes.size);

	return (const char *)cursor_take(cursor, span_split(&rest, '\0').size + 1).data;
}

/* As varint_put() writes it. One above LIMIT counts as an overrun. */
static inline uint64_t cursor_varint(struct cursor *cursor, uint64_t limit)
{
	uint64_t value = 0;
	uint8_t byte = 0x80;

	for (unsigned shift = 0; (byte & 0x80) && shift < 64; shift += 7) {
		byte = cursor_u8(cursor);
		value |= (uint64_t)(byte & 0x7f) << shift;
	}
	cursor->overrun |= (byte & 0x80) || value > limit;
	return MIN(value, limit);
}

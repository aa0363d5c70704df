#include "classdb/read/block.h"

enum {
	MAX_NUMBER_SIZE = 10,
	NUMBERS_PER_ITEM = 7
};

/* Seven bits a byte, the lowest first. The top bit says that more follow. */
static uint8_t *put_number(uint8_t *target, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*target++ = (uint8_t)(value | 0x80);
	*target++ = (uint8_t)value;
	return target;
}

/* A number above LIMIT counts as an overrun. */
static uint64_t take_number(struct cursor *cursor, uint64_t limit)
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

static size_t shared_length(struct span a, struct span b)
{
	size_t limit = MIN(a.size, b.size);
	size_t length = 0;

	while (length + 8 <= limit && memcmp(a.data + length, b.data + length, 8) == 0)
		length += 8;
	while (length < limit && a.data[length] == b.data[length])
		length++;
	return length;
}

void block_append(struct buffer *block, struct span previous, const struct block_item *item)
{
	size_t shared = block->size > 0 ? shared_length(previous, item->name) : 0;
	size_t rest = item->name.size - shared;
	uint8_t *end = buffer_extend(block, rest + NUMBERS_PER_ITEM * MAX_NUMBER_SIZE);

	if (!end)
		return;
	end = put_number(end, shared);
	end = put_number(end, rest);
	end = mempcpy(end, item->name.data + shared, rest);
	end = put_number(end, item->kind);
	end = put_number(end, item->file);
	end = put_number(end, item->release);
	end = put_number(end, item->crc);
	end = put_number(end, item->size);
	buffer_truncate(block, (size_t)(end - block->data));
}

struct block_reader block_reader_of(struct span block)
{
	return (struct block_reader){ .cursor = cursor_le(block) };
}

int block_next(struct block_reader *reader, struct block_item *item)
{
	struct cursor *cursor = &reader->cursor;

	if (cursor_left(cursor) == 0)
		return 0;

	buffer_truncate(&reader->name, (size_t)take_number(cursor, reader->name.size));
	buffer_append(&reader->name, cursor_take(cursor, take_number(cursor, SIZE_MAX)));
	item->name = buffer_span(&reader->name);
	item->kind = (enum kind)take_number(cursor, KIND_COUNT - 1);
	item->file = (uint32_t)take_number(cursor, UINT32_MAX);
	item->release = (uint16_t)take_number(cursor, UINT16_MAX);
	item->crc = (uint32_t)take_number(cursor, UINT32_MAX);
	item->size = take_number(cursor, UINT64_MAX);
	if (reader->name.failed)
		return -ENOMEM;
	return cursor->overrun ? -EBADMSG : 1;
}

void block_reader_release(struct block_reader *reader)
{
	buffer_release(&reader->name);
}

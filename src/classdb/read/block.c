#include "classdb/read/block.h"

enum {
	MAX_NUMBER_SIZE = 10,
	NUMBERS_PER_ITEM = 7
};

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
	end = varint_put(end, shared);
	end = varint_put(end, rest);
	end = mempcpy(end, item->name.data + shared, rest);
	end = varint_put(end, item->kind);
	end = varint_put(end, item->file);
	end = varint_put(end, item->release);
	end = varint_put(end, item->crc);
	end = varint_put(end, item->size);
	buffer_truncate(block, (size_t)(end - block->data));
}

struct block_reader block_reader_of(struct span block)
{
	return (struct block_reader){ .cursor = cursor_le(block) };
}

bool block_next(struct block_reader *reader, struct block_item *item)
{
	struct cursor *cursor = &reader->cursor;

	if (cursor_left(cursor) == 0)
		return false;

	buffer_truncate(&reader->name, (size_t)cursor_varint(cursor, reader->name.size));
	buffer_append(&reader->name, cursor_take(cursor, cursor_varint(cursor, SIZE_MAX)));
	item->name = buffer_span(&reader->name);
	item->kind = (enum kind)cursor_varint(cursor, KIND_COUNT - 1);
	item->file = (uint32_t)cursor_varint(cursor, UINT32_MAX);
	item->release = (uint16_t)cursor_varint(cursor, UINT16_MAX);
	item->crc = (uint32_t)cursor_varint(cursor, UINT32_MAX);
	item->size = cursor_varint(cursor, UINT64_MAX);
	reader->error = reader->name.failed ? -ENOMEM : cursor->overrun ? -EBADMSG : 0;
	return reader->error == 0;
}

void block_reader_release(struct block_reader *reader)
{
	buffer_release(&reader->name);
}

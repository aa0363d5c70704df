#include "format/compact-cp.h"

#include "format/classfile.h"

enum {
	POOL_SHARED_TEXT = 23,
	POOL_SHARED_DESCRIPTOR = 25,
};

/* With the top bit set, the next two tell the length in bytes. Otherwise it is four. */
static uint32_t read_index(struct cursor *cursor)
{
	uint32_t value = cursor_u8(cursor);
	size_t length = 4;

	if (value & 0x80) {
		length = value >> 5 & 3;
		value &= 0x1f;
	}
	for (size_t i = 1; i < length; i++)
		value = value << 8 | cursor_u8(cursor);
	return value;
}

static struct span read_shared(struct cursor *cursor, struct cursor *strings)
{
	cursor_seek(strings, read_index(cursor));
	return span_of(cursor_string(strings));
}

/* The skeleton has an L for each class, whose package and name are listed after it. */
static void read_descriptor(struct cursor *cursor, struct cursor *strings, struct buffer *text)
{
	struct span skeleton = read_shared(cursor, strings);
	struct cursor parts = cursor_be(cursor_take(cursor, read_index(cursor)));

	for (size_t i = 0; i < skeleton.size && text->size <= UINT16_MAX; i++) {
		struct span package;

		buffer_append_byte(text, skeleton.data[i]);
		if (skeleton.data[i] != 'L')
			continue;
		package = read_shared(&parts, strings);
		buffer_append(text, package);
		buffer_append(text, span_of(package.size > 0 ? "/" : ""));
		buffer_append(text, read_shared(&parts, strings));
	}
	cursor->overrun |= parts.overrun;
}

int compact_cp_expand(struct span input, struct span strings, struct buffer *out)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct cursor shared = cursor_be(strings);
	struct cursor cursor = cursor_be(input);
	uint16_t count;

	buffer_truncate(out, 0);
	buffer_append(out, cursor_take(&cursor, 8)); /* magic and version */
	count = cursor_u16(&cursor);
	buffer_append_be(out, count, 2);

	for (size_t i = 1; i < count; i++) {
		uint8_t tag = cursor_u8(&cursor);

		if (pool_constant_size(tag) > 0) {
			buffer_append_byte(out, tag);
			buffer_append(out, cursor_take(&cursor, pool_constant_size(tag)));
			i += tag == POOL_LONG || tag == POOL_DOUBLE;
			continue;
		}

		buffer_truncate(&text, 0);
		if (tag == POOL_UTF8)
			buffer_append(&text, cursor_take(&cursor, cursor_u16(&cursor)));
		else if (tag == POOL_SHARED_TEXT)
			buffer_append(&text, read_shared(&cursor, &shared));
		else if (tag == POOL_SHARED_DESCRIPTOR)
			read_descriptor(&cursor, &shared, &text);
		else
			return -EBADMSG;
		if (text.size > UINT16_MAX || out->size > CLASS_MAX_SIZE)
			return -EBADMSG;
		buffer_append_byte(out, POOL_UTF8);
		buffer_append_be(out, text.size, 2);
		buffer_append(out, buffer_span(&text));
	}
	buffer_append(out, cursor_take(&cursor, cursor_left(&cursor)));
	if (text.failed || out->failed)
		return -ENOMEM;
	return cursor.overrun || shared.overrun ? -EBADMSG : 0;
}

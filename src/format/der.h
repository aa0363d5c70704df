/* Values in DER, as certificates and signatures have them. */
#pragma once

#include "base/cursor.h"

enum der_tag {
	DER_INTEGER = 0x02,
	DER_BITS = 0x03,
	DER_OCTETS = 0x04,
	DER_NULL = 0x05,
	DER_IDENTIFIER = 0x06,
	DER_SEQUENCE = 0x30,
	DER_SET = 0x31,
	DER_FIRST_CHOICE = 0xa0,
	DER_SECOND_CHOICE = 0xa1,
};

/* Takes one value with that TAG, and gives its content. With no stated length, that is the rest. */
static inline struct cursor der_take(struct cursor *cursor, enum der_tag tag)
{
	bool is_wanted = cursor_u8(cursor) == tag;
	uint64_t length = cursor_u8(cursor);

	if (length == 0x80)
		length = cursor_left(cursor);
	else if (length > 0x80)
		length = length <= 0x84 ? cursor_uint(cursor, length - 0x80) : UINT64_MAX;
	return cursor_be(cursor_take(cursor, is_wanted ? length : UINT64_MAX));
}

/* The same for a value that may be left out. */
static inline struct cursor der_take_optional(struct cursor *cursor, enum der_tag tag)
{
	struct cursor ahead = *cursor;
	struct cursor content = der_take(&ahead, tag);

	if (!ahead.overrun)
		*cursor = ahead;
	return content;
}

/* Takes an AlgorithmIdentifier, and gives its object identifier. */
static inline struct span der_take_algorithm(struct cursor *cursor)
{
	struct cursor algorithm = der_take(cursor, DER_SEQUENCE);

	return der_take(&algorithm, DER_IDENTIFIER).bytes;
}

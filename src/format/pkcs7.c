#include "format/pkcs7.h"

#include "base/cursor.h"

enum der_tag {
	DER_INTEGER = 0x02,
	DER_IDENTIFIER = 0x06,
	DER_SEQUENCE = 0x30,
	DER_SET = 0x31,
	DER_FIRST_CHOICE = 0xa0,
};

/* Takes one value with that TAG, and gives its content. One of no stated length has all the rest.
 */
static struct cursor take_value(struct cursor *cursor, enum der_tag tag)
{
	bool is_wanted = cursor_u8(cursor) == tag;
	uint64_t length = cursor_u8(cursor);

	if (length == 0x80)
		length = cursor_left(cursor);
	else if (length > 0x80)
		length = length <= 0x84 ? cursor_uint(cursor, length - 0x80) : UINT64_MAX;
	return cursor_be(cursor_take(cursor, is_wanted ? length : UINT64_MAX));
}

struct span pkcs7_certificates(struct span block)
{
	struct cursor cursor = cursor_be(block);

	cursor = take_value(&cursor, DER_SEQUENCE);
	take_value(&cursor, DER_IDENTIFIER);
	cursor = take_value(&cursor, DER_FIRST_CHOICE);
	cursor = take_value(&cursor, DER_SEQUENCE);
	take_value(&cursor, DER_INTEGER);  /* the version */
	take_value(&cursor, DER_SET);      /* the algorithms */
	take_value(&cursor, DER_SEQUENCE); /* what is signed */
	return take_value(&cursor, DER_FIRST_CHOICE).bytes;
}

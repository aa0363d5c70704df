#include "format/pkcs7.h"

#include "base/cursor.h"

enum der_tag {
	DER_INTEGER = 0x02,
	DER_OCTETS = 0x04,
	DER_IDENTIFIER = 0x06,
	DER_SEQUENCE = 0x30,
	DER_SET = 0x31,
	DER_FIRST_CHOICE = 0xa0,
	DER_SECOND_CHOICE = 0xa1,
};

#define MESSAGE_DIGEST_OID "\x2a\x86\x48\x86\xf7\x0d\x01\x09\x04"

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

static void read_attributes(struct cursor attributes, struct pkcs7 *block)
{
	while (!attributes.overrun && cursor_left(&attributes) > 0) {
		struct cursor attribute = take_value(&attributes, DER_SEQUENCE);

		if (span_is(take_value(&attribute, DER_IDENTIFIER).bytes, MESSAGE_DIGEST_OID)) {
			attribute = take_value(&attribute, DER_SET);
			block->digest = take_value(&attribute, DER_OCTETS).bytes;
		}
	}
}

struct pkcs7 pkcs7_read(struct span bytes)
{
	struct cursor cursor = cursor_be(bytes);
	struct pkcs7 block = { 0 };
	struct cursor algorithm, ahead;

	cursor = take_value(&cursor, DER_SEQUENCE);
	take_value(&cursor, DER_IDENTIFIER);
	cursor = take_value(&cursor, DER_FIRST_CHOICE);
	cursor = take_value(&cursor, DER_SEQUENCE);
	take_value(&cursor, DER_INTEGER);  /* the version */
	take_value(&cursor, DER_SET);      /* the algorithms */
	take_value(&cursor, DER_SEQUENCE); /* what is signed */
	block.certificates = take_value(&cursor, DER_FIRST_CHOICE).bytes;
	ahead = cursor;
	take_value(&ahead, DER_SECOND_CHOICE); /* revocations, which are rare */
	cursor = ahead.overrun ? cursor : ahead;

	cursor = take_value(&cursor, DER_SET); /* the signers */
	cursor = take_value(&cursor, DER_SEQUENCE);
	take_value(&cursor, DER_INTEGER);  /* the version */
	take_value(&cursor, DER_SEQUENCE); /* the issuer */
	algorithm = take_value(&cursor, DER_SEQUENCE);
	block.algorithm = take_value(&algorithm, DER_IDENTIFIER).bytes;
	read_attributes(take_value(&cursor, DER_FIRST_CHOICE), &block);
	return block;
}

#include "format/keystore.h"

#include "base/cursor.h"
#include "base/text.h"

#define JKS_MAGIC 0xfeedfeed
#define JCEKS_MAGIC 0xcececece
/* The identifiers of PKCS #12's bags are this and one more byte. */
#define BAG_TYPE "\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01"

enum {
	JKS_KEY = 1,
	JKS_CERTIFICATE = 2,
	JCEKS_SECRET = 3,
	DER_INTEGER = 0x02,
	DER_OCTETS = 0x04,
	DER_IDENTIFIER = 0x06,
	DER_SEQUENCE = 0x30,
	MAX_TEXT_SIZE = 16 << 20,
};

static bool jks_has_key(struct cursor *file)
{
	uint32_t version = cursor_u32(file);

	for (uint32_t count = cursor_u32(file); count > 0 && !file->overrun; count--) {
		uint32_t tag = cursor_u32(file);

		if (tag != JKS_CERTIFICATE)
			return tag == JKS_KEY || tag == JCEKS_SECRET;
		cursor_take(file, cursor_u16(file));
		cursor_take(file, sizeof(uint64_t));
		if (version > 1)
			cursor_take(file, cursor_u16(file));
		cursor_take(file, cursor_u32(file));
	}
	return false;
}

/* Reads the tag and the length of a value, and gives the length. */
static uint64_t der_enter(struct cursor *file, uint8_t tag)
{
	uint8_t size;

	file->overrun |= cursor_u8(file) != tag;
	size = cursor_u8(file);
	file->overrun |= size > 0x84;
	return size < 0x80 || file->overrun ? size : cursor_uint(file, size - 0x80U);
}

/* A bag of a key is encrypted by itself, so its type stands in the clear. */
static bool der_has_key(struct span bytes)
{
	static const char *const bags[] = { BAG_TYPE "\x01", BAG_TYPE "\x02", BAG_TYPE "\x05" };
	struct cursor file = cursor_be(bytes);
	struct cursor algorithm;
	uint8_t version;

	der_enter(&file, DER_SEQUENCE);
	file.overrun |= der_enter(&file, DER_INTEGER) != 1;
	version = cursor_u8(&file);
	for (size_t i = 0; !file.overrun && version == 3 && i < ARRAY_SIZE(bags); i++)
		if (span_has(bytes, bags[i]))
			return true;
	algorithm = cursor_be(cursor_take(&file, der_enter(&file, DER_SEQUENCE)));
	der_enter(&algorithm, DER_IDENTIFIER);
	der_enter(&file, DER_OCTETS);
	return version <= 1 && !file.overrun && !algorithm.overrun;
}

/* A text that only speaks of the marker has no line of the key after it. */
static bool pem_has_key(struct span text)
{
	bool is_inside = false;
	struct span line;

	if (text.size > MAX_TEXT_SIZE || !span_has(text, "PRIVATE KEY-----") ||
	    span_contains(text, '\0'))
		return false;
	for (struct lines lines = lines_of(text); lines_next(&lines, &line);) {
		if (is_inside && line.size >= 30 && !span_contains(line, ' '))
			return true;
		is_inside =
			(is_inside && span_contains(line, ':')) ||
			(span_has(line, "-----BEGIN ") && span_ends_with(line, "PRIVATE KEY-----"));
	}
	return false;
}

bool keystore_has_key(struct span bytes)
{
	struct cursor file = cursor_be(bytes);
	uint32_t magic = cursor_u32(&file);

	if (magic == JKS_MAGIC || magic == JCEKS_MAGIC)
		return jks_has_key(&file);
	return !span_starts_with(bytes, "PK") && (der_has_key(bytes) || pem_has_key(bytes));
}

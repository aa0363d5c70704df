#include "format/keystore.h"

#include <ctype.h>
#include <nettle/base64.h>

#include "base/array.h"
#include "base/cursor.h"

#define JKS_MAGIC 0xfeedfeed
#define JCEKS_MAGIC 0xcececece
/* The identifiers of PKCS #12's bags are this and one more byte. */
#define BAG_TYPE "\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01"
#define PEM_KEY "PRIVATE KEY"

enum {
	JKS_KEY = 1,
	JKS_CERTIFICATE = 2,
	JCEKS_SECRET = 3,
	DER_SEQUENCE = 0x30,
	MAX_TEXT_SIZE = 16 << 20,
	PEM_LINE = 60,
	PEM_REACH = 250,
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

/* Whether the values in the sequence that is all of BYTES start with those of these TAGS. */
static bool der_starts_with(struct span bytes, const char *tags)
{
	struct cursor file = cursor_be(bytes);
	uint64_t size = der_enter(&file, DER_SEQUENCE);

	file.overrun |= size != cursor_left(&file);
	for (; *tags; tags++)
		cursor_take(&file, der_enter(&file, (uint8_t)*tags));
	return !file.overrun;
}

/* A bag of a key is encrypted by itself, so its type stands in the clear. */
static bool der_has_key(struct span bytes)
{
	static const char *const bags[] = { BAG_TYPE "\x01", BAG_TYPE "\x02", BAG_TYPE "\x05" };
	/* PKCS #8, its encrypted form, and the older forms of RSA or DSA and of elliptic curves. */
	static const char *const keys[] = { "\x02\x30\x04", "\x30\x04", "\x02\x02\x02\x02\x02\x02",
					    "\x02\x04\xa0" };

	for (size_t i = 0; span_starts_with(bytes, "\x30") && i < ARRAY_SIZE(bags); i++)
		if (span_has(bytes, bags[i]))
			return true;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (der_starts_with(bytes, keys[i]))
			return true;
	return false;
}

static int is_base64(int byte)
{
	return isalnum(byte) || byte == '+' || byte == '/';
}

/* A text that only speaks of the marker has no line of the key soon after it. That may be in a
 * string. */
static bool pem_has_key(struct span text)
{
	const uint8_t *marker;

	while (text.size > 0 && (marker = memmem(text.data, text.size, PEM_KEY, strlen(PEM_KEY)))) {
		struct span after;

		text = span_slice(text, (size_t)(marker - text.data) + strlen(PEM_KEY), text.size);
		if (!span_starts_with(text, "-----") && !span_starts_with(text, " BLOCK-----"))
			continue;
		for (after = span_slice(text, 0, MIN(text.size, PEM_REACH)); after.size > 0;
		     after = span_slice(after, MIN(after.size, 1), after.size))
			if (span_take_while(&after, is_base64).size >= PEM_LINE)
				return true;
	}
	return false;
}

/* A setting may have a whole file as one word, as those of Kubernetes do. */
static bool base64_has_key(struct span text)
{
	_cleanup_free_ uint8_t *bytes = malloc(BASE64_DECODE_LENGTH(text.size) + 1);

	for (; bytes && text.size > 0; text = span_slice(text, MIN(text.size, 1), text.size)) {
		struct span word = span_take_while(&text, is_base64);
		size_t size = BASE64_DECODE_LENGTH(word.size);
		struct base64_decode_ctx state;

		base64_decode_init(&state);
		if (word.size >= PEM_LINE &&
		    base64_decode_update(&state, &size, bytes, word.size,
					 (const char *)word.data) &&
		    keystore_has_key((struct span){ bytes, size }))
			return true;
	}
	return !bytes;
}

bool keystore_has_key(struct span bytes)
{
	struct cursor file = cursor_be(bytes);
	uint32_t magic = cursor_u32(&file);

	if (magic == JKS_MAGIC || magic == JCEKS_MAGIC)
		return jks_has_key(&file);
	return der_has_key(bytes) || (bytes.size <= MAX_TEXT_SIZE && !span_contains(bytes, '\0') &&
				      (pem_has_key(bytes) || base64_has_key(bytes)));
}

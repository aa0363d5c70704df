#include "format/signature-file.h"

#include <nettle/base64.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <stdio.h>

#include "base/array.h"
#include "format/manifest.h"

/*
 * Whether a JVM verifies SHA-1 depends on its policy and on the date of signing, so it counts. No
 * JVM verifies MD5.
 */
static const struct algorithm {
	const char *name;
	const struct nettle_hash *hash;
} algorithms[] = {
	{ "SHA", &nettle_sha1 },       { "SHA1", &nettle_sha1 },      { "SHA-1", &nettle_sha1 },
	{ "SHA-224", &nettle_sha224 }, { "SHA-256", &nettle_sha256 }, { "SHA-384", &nettle_sha384 },
	{ "SHA-512", &nettle_sha512 },
};

static bool is_digest_of(struct span encoded, const struct nettle_hash *hash, struct span bytes)
{
	union {
		struct sha1_ctx old;
		struct sha256_ctx narrow;
		struct sha512_ctx wide;
	} state;
	uint8_t digest[SHA512_DIGEST_SIZE];
	char text[BASE64_ENCODE_RAW_LENGTH(SHA512_DIGEST_SIZE) + 1] = "";

	hash->init(&state);
	hash->update(&state, bytes.size, bytes.data);
	hash->digest(&state, hash->digest_size, digest);
	base64_encode_raw(text, hash->digest_size, digest);
	return span_is(encoded, text);
}

int section_match_digests(struct span section, const char *suffix, struct span bytes,
			  enum digest_match *match)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	*match = DIGEST_ABSENT;
	for (size_t i = 0; *match != DIGEST_DIFFERS && i < ARRAY_SIZE(algorithms); i++) {
		char name[64];

		snprintf(name, sizeof(name), "%s%s", algorithms[i].name, suffix);
		if (manifest_attribute(section, name, &value))
			*match = is_digest_of(buffer_span(&value), algorithms[i].hash, bytes)
					 ? DIGEST_AGREES
					 : DIGEST_DIFFERS;
	}
	return buffer_status(&value);
}

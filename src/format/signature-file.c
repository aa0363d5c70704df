#include "format/signature-file.h"

#include <nettle/base64.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#include <stdio.h>

#include "base/array.h"
#include "format/manifest.h"

/* A JVM takes a jar with a weaker digest for unsigned, depending on its policy and the date. */
static const struct algorithm {
	const char *name;
	const struct nettle_hash *hash;
} algorithms[] = {
	{ "SHA-256", &nettle_sha256 },
	{ "SHA-384", &nettle_sha384 },
	{ "SHA-512", &nettle_sha512 },
};

static bool is_digest_of(struct span encoded, const struct nettle_hash *hash, struct span bytes)
{
	union {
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

/* Whether FILE has a digest of that KIND for BYTES which agrees, or with AGREES false differs. */
static bool has_digest(struct span file, const char *kind, struct span bytes, bool agrees,
		       struct buffer *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(algorithms); i++) {
		char name[64];

		snprintf(name, sizeof(name), "%s-Digest-%s", algorithms[i].name, kind);
		if (manifest_attribute(file, name, value) &&
		    is_digest_of(buffer_span(value), algorithms[i].hash, bytes) == agrees)
			return true;
	}
	return false;
}

/* Sections may be added to a signed manifest, so the digest of the whole need not agree. */
int signature_file_check(struct span file, struct span manifest, bool *is_stale)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	*is_stale |= !has_digest(file, "Manifest", manifest, true, &value) &&
		     has_digest(file, "Manifest-Main-Attributes", manifest_main_section(manifest),
				false, &value);
	return buffer_status(&value);
}

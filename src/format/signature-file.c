#include "format/signature-file.h"

#include <nettle/base64.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>
#include <stdio.h>

#include "base/array.h"
#include "format/manifest.h"
#include "format/public-key.h"

#define SHA1_OID "\x2b\x0e\x03\x02\x1a"
#define NIST_OID "\x60\x86\x48\x01\x65\x03\x04\x02"

/* Ed448 takes 64 bytes of it. */
static const struct nettle_hash shake256 = {
	.digest_size = SHA512_DIGEST_SIZE,
	.init = (nettle_hash_init_func *)sha3_256_init,
	.update = (nettle_hash_update_func *)sha3_256_update,
	.digest = (nettle_hash_digest_func *)sha3_256_shake,
};

/*
 * Whether a JVM verifies SHA-1 depends on its policy and on the date of signing, so it counts. No
 * JVM verifies MD5.
 */
static const struct algorithm {
	const char *name;
	const struct nettle_hash *hash;
	const char *oid;
} algorithms[] = {
	{ "SHA", &nettle_sha1, SHA1_OID },
	{ "SHA1", &nettle_sha1, SHA1_OID },
	{ "SHA-1", &nettle_sha1, SHA1_OID },
	{ "SHA-224", &nettle_sha224, NIST_OID "\x04" },
	{ "SHA-256", &nettle_sha256, NIST_OID "\x01" },
	{ "SHA-384", &nettle_sha384, NIST_OID "\x02" },
	{ "SHA-512", &nettle_sha512, NIST_OID "\x03" },
	{ "SHA-512/224", &nettle_sha512_224, NIST_OID "\x05" },
	{ "SHA-512/256", &nettle_sha512_256, NIST_OID "\x06" },
	{ "SHA3-224", &nettle_sha3_224, NIST_OID "\x07" },
	{ "SHA3-256", &nettle_sha3_256, NIST_OID "\x08" },
	{ "SHA3-384", &nettle_sha3_384, NIST_OID "\x09" },
	{ "SHA3-512", &nettle_sha3_512, NIST_OID "\x0a" },
	{ "SHAKE256-512", &shake256, NIST_OID "\x0c" },
	{ "SHAKE256-LEN", &shake256, NIST_OID "\x12" },
};

/* DIGEST has room for any of them. */
static struct span compute(const struct nettle_hash *hash, struct span bytes, uint8_t *digest)
{
	union {
		struct sha1_ctx old;
		struct sha256_ctx narrow;
		struct sha512_ctx wide;
		struct sha3_224_ctx sponge; /* the largest of its family */
	} state;

	hash->init(&state);
	hash->update(&state, bytes.size, bytes.data);
	hash->digest(&state, hash->digest_size, digest);
	return (struct span){ digest, hash->digest_size };
}

static bool is_digest_of(struct span encoded, const struct nettle_hash *hash, struct span bytes)
{
	uint8_t digest[SHA512_DIGEST_SIZE];
	char text[BASE64_ENCODE_RAW_LENGTH(SHA512_DIGEST_SIZE) + 1] = "";

	base64_encode_raw(text, hash->digest_size, compute(hash, bytes, digest).data);
	return span_is(encoded, text);
}

bool block_is_of_another_file(const struct pkcs7 *block, struct span file)
{
	uint8_t room[SHA512_DIGEST_SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(algorithms); i++) {
		struct span digest;

		if (!span_is(block->algorithm, algorithms[i].oid))
			continue;
		digest = compute(algorithms[i].hash, file, room);
		return block->digest.size > 0 ? !span_equal(block->digest, digest)
					      : public_key_refutes(block, digest);
	}
	return false;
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

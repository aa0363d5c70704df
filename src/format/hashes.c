#include "format/hashes.h"

#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>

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
const struct hash hashes[] = {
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
	{ 0 },
};

const struct nettle_hash *hash_of_oid(struct span oid)
{
	const struct hash *hash = hashes;

	while (hash->name && !span_is(oid, hash->oid))
		hash++;
	return hash->code;
}

struct span hash_compute(const struct nettle_hash *hash, struct span bytes,
			 uint8_t room[HASH_MAX_SIZE])
{
	union {
		struct sha1_ctx old;
		struct sha256_ctx narrow;
		struct sha512_ctx wide;
		struct sha3_224_ctx sponge; /* the largest of its family */
	} state;

	hash->init(&state);
	hash->update(&state, bytes.size, bytes.data);
	hash->digest(&state, hash->digest_size, room);
	return (struct span){ room, hash->digest_size };
}

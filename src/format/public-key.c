#include "format/public-key.h"

#include <nettle/dsa.h>
#include <nettle/ecc-curve.h>
#include <nettle/ecdsa.h>
#include <nettle/eddsa.h>
#include <nettle/memxor.h>
#include <nettle/rsa.h>

#include "base/array.h"
#include "base/cleanup.h"
#include "format/der.h"

#define RSA_OID "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01"
#define RSA_PSS_OID "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0a"
#define DSA_OID "\x2a\x86\x48\xce\x38\x04\x01"
#define EC_OID "\x2a\x86\x48\xce\x3d\x02\x01"
#define ED25519_OID "\x2b\x65\x70"
#define ED448_OID "\x2b\x65\x71"

enum {
	/* A JDK takes no larger key, and the time grows with the cube. */
	MAX_NUMBER_SIZE = 16384 / 8 + 1,
	/* Of a DigestInfo whose lengths each fit in a byte. */
	MAX_INFO_SIZE = 2 + 127,
	PSS_ZEROS = 8,
	PSS_TRAILER = 0xbc,
};

static bool set_number(mpz_t number, struct span bytes)
{
	if (bytes.size > MAX_NUMBER_SIZE)
		return false;
	nettle_mpz_set_str_256_u(number, bytes.size, bytes.data);
	return mpz_sgn(number) > 0;
}

static bool take_number(struct cursor *cursor, mpz_t number)
{
	return set_number(number, der_take(cursor, DER_INTEGER).bytes);
}

/* That of DSA and of ECDSA is two numbers. */
static bool read_pair(struct span bytes, struct dsa_signature *signature)
{
	struct cursor cursor = cursor_be(bytes);

	cursor = der_take(&cursor, DER_SEQUENCE);
	return take_number(&cursor, signature->r) && take_number(&cursor, signature->s);
}

static uint8_t *put_value(uint8_t *at, enum der_tag tag, struct span content)
{
	*at++ = (uint8_t)tag;
	*at++ = (uint8_t)content.size;
	return mempcpy(at, content.data, content.size);
}

/* RSA signs the digest with its algorithm, whose null parameter may be left out. */
static bool rsa_verifies(const struct rsa_public_key *key, const mpz_t signature, struct span oid,
			 struct span digest, bool has_null)
{
	uint8_t algorithm[MAX_INFO_SIZE], content[MAX_INFO_SIZE], info[MAX_INFO_SIZE];
	uint8_t *end = put_value(algorithm, DER_IDENTIFIER, oid);

	if (has_null)
		end = put_value(end, DER_NULL, span_of(""));
	end = put_value(content, DER_SEQUENCE,
			(struct span){ algorithm, (size_t)(end - algorithm) });
	end = put_value(end, DER_OCTETS, digest);
	end = put_value(info, DER_SEQUENCE, (struct span){ content, (size_t)(end - content) });
	return rsa_pkcs1_verify(key, (size_t)(end - info), info, signature);
}

/* The OPTIONS of PSS may name another hash for the mask than for the message. */
static const struct nettle_hash *mask_hash(struct span options)
{
	struct cursor cursor = cursor_be(options);

	der_take_optional(&cursor, DER_FIRST_CHOICE);
	cursor = der_take(&cursor, DER_SECOND_CHOICE);
	if (cursor.bytes.size == 0)
		return &nettle_sha1;
	cursor = der_take(&cursor, DER_SEQUENCE);
	der_take(&cursor, DER_IDENTIFIER);
	return hash_of_oid(der_take_algorithm(&cursor));
}

/* MGF1, for fewer than 256 digests. */
static void unmask(const struct nettle_hash *hash, struct span seed, uint8_t *bytes, size_t size)
{
	uint8_t input[HASH_MAX_SIZE + 4] = { 0 }, room[HASH_MAX_SIZE];

	memcpy(input, seed.data, seed.size);
	for (size_t at = 0; at < size; at += hash->digest_size, input[seed.size + 3]++)
		memxor(bytes + at,
		       hash_compute(hash, (struct span){ input, seed.size + 4 }, room).data,
		       MIN(size - at, hash->digest_size));
}

/*
 * What was signed is a masked salt, the hash of DIGEST with that salt, and a trailer. Nettle's own
 * check takes one hash for both purposes.
 */
static bool pss_refutes(const struct rsa_public_key *key, mpz_t signature, struct span options,
			const struct nettle_hash *hash, struct span digest)
{
	const struct nettle_hash *mask = mask_hash(options);
	const size_t bits = mpz_sizeinbase(key->n, 2) - 1, size = (bits + 7) / 8;
	uint8_t encoded[MAX_NUMBER_SIZE], room[HASH_MAX_SIZE];
	uint8_t salted[PSS_ZEROS + MAX_NUMBER_SIZE] = { 0 }, *end;
	struct span stated, salt;

	if (!mask || size < digest.size + 2)
		return false;
	mpz_powm(signature, signature, key->e, key->n);
	if (mpz_sizeinbase(signature, 2) > bits)
		return true;
	nettle_mpz_get_str_256(size, encoded, signature);
	salt = (struct span){ encoded, size - digest.size - 1 };
	stated = (struct span){ encoded + salt.size, digest.size };
	unmask(mask, stated, encoded, salt.size);
	encoded[0] &= (uint8_t)(UINT8_MAX >> (8 * size - bits));
	span_split(&salt, 1); /* zeros and a one come before it */
	end = mempcpy(mempcpy(salted + PSS_ZEROS, digest.data, digest.size), salt.data, salt.size);
	return encoded[size - 1] != PSS_TRAILER ||
	       !span_equal(
		       stated,
		       hash_compute(hash, (struct span){ salted, (size_t)(end - salted) }, room));
}

static bool rsa_refutes(const struct pkcs7 *block, struct cursor bits,
			const struct nettle_hash *hash, struct span digest)
{
	_cleanup_(rsa_public_key_clear) struct rsa_public_key key;
	mpz_t signature;
	bool refutes;

	rsa_public_key_init(&key);
	mpz_init(signature);
	bits = der_take(&bits, DER_SEQUENCE);
	refutes = take_number(&bits, key.n) && take_number(&bits, key.e) &&
		  rsa_public_key_prepare(&key) && set_number(signature, block->signature);
	if (refutes && span_is(block->scheme, RSA_PSS_OID))
		refutes = pss_refutes(&key, signature, block->options, hash, digest);
	else if (refutes)
		refutes = !rsa_verifies(&key, signature, block->algorithm, digest, true) &&
			  !rsa_verifies(&key, signature, block->algorithm, digest, false);
	mpz_clear(signature);
	return refutes;
}

static bool dsa_refutes(const struct pkcs7 *block, struct cursor parameters, struct cursor bits,
			struct span digest)
{
	_cleanup_(dsa_signature_clear) struct dsa_signature signature;
	_cleanup_(dsa_params_clear) struct dsa_params group;
	mpz_t key;
	bool refutes;

	dsa_signature_init(&signature);
	dsa_params_init(&group);
	mpz_init(key);
	parameters = der_take(&parameters, DER_SEQUENCE);
	refutes = take_number(&parameters, group.p) && take_number(&parameters, group.q) &&
		  take_number(&parameters, group.g) && take_number(&bits, key) &&
		  read_pair(block->signature, &signature) &&
		  !dsa_verify(&group, key, digest.size, digest.data, &signature);
	mpz_clear(key);
	return refutes;
}

/* These are the curves that JDKs have. Two of their identifiers hold a zero byte. */
static const struct ecc_curve *curve_of(struct span oid)
{
	static const struct {
		const char *oid;
		size_t size;
		const struct ecc_curve *(*get)(void);
	} curves[] = {
		{ "\x2a\x86\x48\xce\x3d\x03\x01\x07", 8, nettle_get_secp_256r1 },
		{ "\x2b\x81\x04\x00\x22", 5, nettle_get_secp_384r1 },
		{ "\x2b\x81\x04\x00\x23", 5, nettle_get_secp_521r1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(curves); i++)
		if (span_equal(oid,
			       (struct span){ (const uint8_t *)curves[i].oid, curves[i].size }))
			return curves[i].get();
	return NULL;
}

static bool ec_refutes(const struct pkcs7 *block, const struct ecc_curve *curve, struct cursor bits,
		       struct span digest)
{
	_cleanup_(dsa_signature_clear) struct dsa_signature signature;
	_cleanup_(ecc_point_clear) struct ecc_point key;
	bool is_uncompressed = cursor_u8(&bits) == 4;
	size_t size = cursor_left(&bits) / 2;
	mpz_t x, y;
	bool refutes;

	dsa_signature_init(&signature);
	ecc_point_init(&key, curve);
	mpz_init(x);
	mpz_init(y);
	refutes = is_uncompressed && set_number(x, cursor_take(&bits, size)) &&
		  set_number(y, cursor_take(&bits, size)) && ecc_point_set(&key, x, y) &&
		  read_pair(block->signature, &signature) &&
		  !ecdsa_verify(&key, digest.size, digest.data, &signature);
	mpz_clear(x);
	mpz_clear(y);
	return refutes;
}

/* EdDSA signs the file itself, and a signature has twice the size of a key. */
static bool edwards_refutes(const struct pkcs7 *block, struct cursor bits, size_t key_size,
			    int (*verify)(const uint8_t *key, size_t size, const uint8_t *message,
					  const uint8_t *signature),
			    struct span file)
{
	return cursor_left(&bits) == key_size &&
	       (block->signature.size != 2 * key_size ||
		!verify(cursor_take(&bits, key_size).data, file.size, file.data,
			block->signature.data));
}

bool public_key_refutes(const struct pkcs7 *block, const struct nettle_hash *hash, struct span file)
{
	struct cursor key = cursor_be(block->key);
	struct cursor algorithm = der_take(&key, DER_SEQUENCE);
	struct cursor bits = der_take(&key, DER_BITS);
	const struct span oid = der_take(&algorithm, DER_IDENTIFIER).bytes;
	uint8_t room[HASH_MAX_SIZE];
	const struct span digest = hash_compute(hash, file, room);
	const struct ecc_curve *curve;

	cursor_u8(&bits); /* how many are unused */
	if (span_is(oid, RSA_OID) || span_is(oid, RSA_PSS_OID))
		return rsa_refutes(block, bits, hash, digest);
	if (span_is(oid, DSA_OID))
		return dsa_refutes(block, algorithm, bits, digest);
	if (span_is(oid, ED25519_OID))
		return edwards_refutes(block, bits, ED25519_KEY_SIZE, ed25519_sha512_verify, file);
	if (span_is(oid, ED448_OID))
		return edwards_refutes(block, bits, ED448_KEY_SIZE, ed448_shake256_verify, file);
	curve = span_is(oid, EC_OID) ? curve_of(der_take(&algorithm, DER_IDENTIFIER).bytes) : NULL;
	return curve && ec_refutes(block, curve, bits, digest);
}

#include "format/public-key.h"

#include <nettle/dsa.h>
#include <nettle/ecc-curve.h>
#include <nettle/ecdsa.h>
#include <nettle/rsa.h>

#include "base/array.h"
#include "base/cleanup.h"
#include "format/der.h"

#define RSA_OID "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01"
#define RSA_PSS_OID "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0a"
#define DSA_OID "\x2a\x86\x48\xce\x38\x04\x01"
#define EC_OID "\x2a\x86\x48\xce\x3d\x02\x01"

enum {
	/* A JDK takes no larger key, and the time grows with the cube. */
	MAX_NUMBER_SIZE = 16384 / 8 + 1,
	/* Of a DigestInfo whose lengths each fit in a byte. */
	MAX_INFO_SIZE = 2 + 127,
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

static bool rsa_refutes(const struct pkcs7 *block, struct cursor bits, struct span digest)
{
	_cleanup_(rsa_public_key_clear) struct rsa_public_key key;
	mpz_t signature;
	bool refutes;

	rsa_public_key_init(&key);
	mpz_init(signature);
	bits = der_take(&bits, DER_SEQUENCE);
	refutes = take_number(&bits, key.n) && take_number(&bits, key.e) &&
		  rsa_public_key_prepare(&key) && set_number(signature, block->signature) &&
		  !rsa_verifies(&key, signature, block->algorithm, digest, true) &&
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

bool public_key_refutes(const struct pkcs7 *block, struct span digest)
{
	struct cursor key = cursor_be(block->key);
	struct cursor algorithm = der_take(&key, DER_SEQUENCE);
	struct cursor bits = der_take(&key, DER_BITS);
	const struct span oid = der_take(&algorithm, DER_IDENTIFIER).bytes;
	const struct ecc_curve *curve;

	cursor_u8(&bits); /* how many are unused */
	if (span_is(oid, RSA_OID))
		return !span_is(block->scheme, RSA_PSS_OID) && rsa_refutes(block, bits, digest);
	if (span_is(oid, DSA_OID))
		return dsa_refutes(block, algorithm, bits, digest);
	curve = span_is(oid, EC_OID) ? curve_of(der_take(&algorithm, DER_IDENTIFIER).bytes) : NULL;
	return curve && ec_refutes(block, curve, bits, digest);
}

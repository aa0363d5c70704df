#include "format/pkcs7.h"

#include "format/der.h"

#define MESSAGE_DIGEST_OID "\x2a\x86\x48\x86\xf7\x0d\x01\x09\x04"

static void read_attributes(struct cursor attributes, struct pkcs7 *block)
{
	while (!attributes.overrun && cursor_left(&attributes) > 0) {
		struct cursor attribute = der_take(&attributes, DER_SEQUENCE);

		if (span_is(der_take(&attribute, DER_IDENTIFIER).bytes, MESSAGE_DIGEST_OID)) {
			attribute = der_take(&attribute, DER_SET);
			block->digest = der_take(&attribute, DER_OCTETS).bytes;
		}
	}
}

/* A signer names its certificate by the issuer and the serial number. */
static struct span find_key(struct span certificates, struct cursor signer)
{
	const struct span issuer = der_take(&signer, DER_SEQUENCE).bytes;
	const struct span serial = der_take(&signer, DER_INTEGER).bytes;

	for (struct cursor rest = cursor_be(certificates);
	     !rest.overrun && cursor_left(&rest) > 0;) {
		struct cursor fields = der_take(&rest, DER_SEQUENCE);
		bool is_signers;

		fields = der_take(&fields, DER_SEQUENCE);
		der_take_optional(&fields, DER_FIRST_CHOICE); /* the version */
		is_signers = span_equal(der_take(&fields, DER_INTEGER).bytes, serial);
		der_take(&fields, DER_SEQUENCE); /* the issuer's algorithm */
		is_signers &= span_equal(der_take(&fields, DER_SEQUENCE).bytes, issuer);
		der_take(&fields, DER_SEQUENCE); /* when it is valid */
		der_take(&fields, DER_SEQUENCE); /* the subject */
		if (is_signers)
			return der_take(&fields, DER_SEQUENCE).bytes;
	}
	return span_of("");
}

struct pkcs7 pkcs7_read(struct span bytes)
{
	struct cursor cursor = cursor_be(bytes);
	struct pkcs7 block = { 0 };
	struct cursor scheme;

	cursor = der_take(&cursor, DER_SEQUENCE);
	der_take(&cursor, DER_IDENTIFIER);
	cursor = der_take(&cursor, DER_FIRST_CHOICE);
	cursor = der_take(&cursor, DER_SEQUENCE);
	der_take(&cursor, DER_INTEGER);  /* the version */
	der_take(&cursor, DER_SET);      /* the algorithms */
	der_take(&cursor, DER_SEQUENCE); /* what is signed */
	block.certificates = der_take(&cursor, DER_FIRST_CHOICE).bytes;
	der_take_optional(&cursor, DER_SECOND_CHOICE); /* revocations */

	cursor = der_take(&cursor, DER_SET); /* the signers */
	cursor = der_take(&cursor, DER_SEQUENCE);
	der_take(&cursor, DER_INTEGER); /* the version */
	block.key = find_key(block.certificates, der_take(&cursor, DER_SEQUENCE));
	block.algorithm = der_take_algorithm(&cursor);
	read_attributes(der_take_optional(&cursor, DER_FIRST_CHOICE), &block);
	scheme = der_take(&cursor, DER_SEQUENCE);
	block.scheme = der_take(&scheme, DER_IDENTIFIER).bytes;
	block.options = der_take(&scheme, DER_SEQUENCE).bytes;
	block.signature = der_take(&cursor, DER_OCTETS).bytes;
	return block;
}

/* Checks a signature with the signer's RSA, DSA, EC or EdDSA key. */
#pragma once

#include "format/hashes.h"
#include "format/pkcs7.h"

/* Whether the signature in BLOCK is certain not to be one of FILE. HASH is the block's algorithm.
 */
bool public_key_refutes(const struct pkcs7 *block, const struct nettle_hash *hash,
			struct span file);

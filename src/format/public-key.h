/* Checks a signature with the signer's RSA, DSA or EC key. */
#pragma once

#include "format/pkcs7.h"

/* Whether the signature in BLOCK is certain not to be one of DIGEST, which has its algorithm. */
bool public_key_refutes(const struct pkcs7 *block, struct span digest);

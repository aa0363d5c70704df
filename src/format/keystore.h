/* The files in which Java and OpenSSL keep keys: JKS, JCEKS, PKCS #12, PEM, and a bare key in DER.
 */
#pragma once

#include "base/buffer.h"

/* Whether BYTES are such a file, or a text with one in base64, and hold a private or a secret key.
 * That takes no password. */
bool keystore_has_key(struct span bytes);

/* The files in which Java and OpenSSL keep keys: JKS, JCEKS, PKCS #12, PEM, and a bare key in DER.
 */
#pragma once

#include "base/buffer.h"

/* Whether BYTES are such a file and hold a private or a secret key. That takes no password. */
bool keystore_has_key(struct span bytes);

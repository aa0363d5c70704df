/* The signature block of a signed jar. */
#pragma once

#include "base/buffer.h"

/* The bytes of its certificates, which tell signers apart; or nothing if it cannot be read. */
struct span pkcs7_certificates(struct span block);

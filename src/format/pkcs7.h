/* The signature block of a signed jar. */
#pragma once

#include "base/buffer.h"

/* Each part is empty if it is not there, or cannot be read. */
struct pkcs7 {
	struct span certificates; /* they tell signers apart */
	struct span algorithm;    /* the object identifier of the first signer's digest */
	struct span digest;       /* of the .SF file; older tools do not state it */
};

struct pkcs7 pkcs7_read(struct span bytes);

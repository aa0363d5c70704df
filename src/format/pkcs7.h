/* The signature block of a signed jar. */
#pragma once

#include "base/buffer.h"

/* Each part is empty if it is not there, or cannot be read. */
struct pkcs7 {
	struct span certificates; /* they tell signers apart */
	/* The rest is the first signer's. */
	struct span algorithm; /* the object identifier of its digest */
	struct span digest;    /* of the .SF file; older tools sign that file itself */
	struct span key;       /* the content of its SubjectPublicKeyInfo */
	struct span scheme;    /* the object identifier of its signature */
	struct span options;   /* the parameters of that scheme */
	struct span signature;
};

struct pkcs7 pkcs7_read(struct span bytes);

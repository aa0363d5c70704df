/* The digests in the .SF file of a signed jar, and in its manifest. */
#pragma once

#include "base/buffer.h"

enum digest_match {
	DIGEST_ABSENT,
	DIGEST_AGREES,
	DIGEST_DIFFERS,
};

/*
 * Compares BYTES with the digests in SECTION whose names end with SUFFIX, such as "-Digest". One
 * that differs decides. It gives 0 or -ENOMEM.
 */
int section_match_digests(struct span section, const char *suffix, struct span bytes,
			  enum digest_match *match);

/* The digests in a signed jar: in its manifest, its .SF files and their blocks. */
#pragma once

#include "format/pkcs7.h"

enum digest_match {
	DIGEST_ABSENT,
	DIGEST_AGREES,
	DIGEST_DIFFERS,
};

/* Whether the signature BLOCK is certain to be that of some other FILE. */
bool block_is_of_another_file(const struct pkcs7 *block, struct span file);
/*
 * Compares BYTES with the digests in SECTION whose names end with SUFFIX, such as "-Digest". One
 * that differs decides. It gives 0 or -ENOMEM.
 */
int section_match_digests(struct span section, const char *suffix, struct span bytes,
			  enum digest_match *match);

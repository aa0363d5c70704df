/* The hash functions that a signed jar may use. */
#pragma once

#include <nettle/nettle-meta.h>

#include "base/buffer.h"

enum {
	HASH_MAX_SIZE = 64
};

struct hash {
	const char *name; /* as in a manifest; NULL ends the list */
	const struct nettle_hash *code;
	const char *oid;
};

extern const struct hash hashes[];

/* NULL if no JVM verifies it. */
const struct nettle_hash *hash_of_oid(struct span oid);
/* Gives the digest of BYTES, which it puts in ROOM. */
struct span hash_compute(const struct nettle_hash *hash, struct span bytes,
			 uint8_t room[HASH_MAX_SIZE]);

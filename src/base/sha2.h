/* SHA-256 and SHA-512, for the formats that ask for them. */
#pragma once

#include <nettle/sha2.h>

#include "base/buffer.h"

struct sha256 {
	uint8_t bytes[SHA256_DIGEST_SIZE];
};

struct sha512 {
	uint8_t bytes[SHA512_DIGEST_SIZE];
};

/* Ends a run of sha256_init() and sha256_update(). */
static inline struct sha256 sha256_end(struct sha256_ctx *state)
{
	struct sha256 hash;

	sha256_digest(state, sizeof(hash.bytes), hash.bytes);
	return hash;
}

static inline struct sha512 sha512_of(struct span bytes)
{
	struct sha512_ctx state;
	struct sha512 hash;

	sha512_init(&state);
	sha512_update(&state, bytes.size, bytes.data);
	sha512_digest(&state, sizeof(hash.bytes), hash.bytes);
	return hash;
}

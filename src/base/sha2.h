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

/* These are span_sinks, for a state that sha256_init() or sha512_init() has started. */
static inline void sha256_add(void *state, struct span bytes)
{
	sha256_update(state, bytes.size, bytes.data);
}

static inline void sha512_add(void *state, struct span bytes)
{
	sha512_update(state, bytes.size, bytes.data);
}

static inline struct sha256 sha256_end(struct sha256_ctx *state)
{
	struct sha256 hash;

	sha256_digest(state, sizeof(hash.bytes), hash.bytes);
	return hash;
}

static inline struct sha512 sha512_end(struct sha512_ctx *state)
{
	struct sha512 hash;

	sha512_digest(state, sizeof(hash.bytes), hash.bytes);
	return hash;
}

/* Content digests: XXH3-128 to tell files apart, and the hashes that other formats ask for. */
#pragma once

#include "base/file.h"

/* XXH3-128, most significant byte first, as xxh128sum prints it. */
struct digest {
	uint8_t bytes[16];
};

struct md5 {
	uint8_t bytes[16];
};

struct digest digest_of(struct span bytes);
/* The digest of two digests, one after the other. */
struct digest digest_chain(struct digest first, struct digest second);
int digest_file(const struct file *file, struct digest *digest);

static inline bool digest_equal(struct digest a, struct digest b)
{
	return memcmp(a.bytes, b.bytes, sizeof(a.bytes)) == 0;
}

struct md5 md5_of(struct span bytes);
uint32_t crc32_of(struct span bytes);

/* Writes two digits a byte and a NUL to TEXT. */
void hex_encode(struct span bytes, char *text);

/* The bytes of a struct digest or a struct md5. */
#define HASH_SPAN(hash) ((struct span){ (hash).bytes, sizeof((hash).bytes) })

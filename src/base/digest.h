/* Content digests: XXH3-128 to tell files apart, and the hashes that other formats ask for. */
#pragma once

#include "base/pieces.h"

/* XXH3-128, most significant byte first, as xxh128sum prints it. */
struct digest {
	uint8_t bytes[16];
};

struct md5 {
	uint8_t bytes[16];
};

struct digest digest_of(struct span bytes);
/* It changes whenever the file is written, touched or replaced, and nobody can set it back. */
struct digest stat_digest(const struct stat *status);
/* The digest of two digests, one after the other. */
struct digest digest_chain(struct digest first, struct digest second);
int digest_file(const struct file *file, struct digest *digest);
int digest_path(const char *path, struct digest *digest);
int digest_pieces(const struct pieces *pieces, struct digest *digest, struct cause *cause);
/* Of BYTES, without holding on to the pages of MAPPING. It gives 0 or -ENOMEM. */
int digest_within(const struct mapping *mapping, struct span bytes, struct digest *digest);

static inline bool digest_equal(struct digest a, struct digest b)
{
	return memcmp(a.bytes, b.bytes, sizeof(a.bytes)) == 0;
}

/* BYTES is in memory or mapped. */
struct md5 md5_of(struct pieces bytes);
uint32_t crc32_of(struct span bytes);
/* A sink that continues the CRC at CRC, which starts as a uint32_t 0. */
void crc32_add(void *crc, struct span bytes);

/* Writes two digits a byte and a NUL to TEXT. */
void hex_encode(struct span bytes, char *text);

/* The bytes of a struct digest or a struct md5. */
#define HASH_SPAN(hash) ((struct span){ (hash).bytes, sizeof((hash).bytes) })

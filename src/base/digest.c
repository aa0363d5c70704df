#include "base/digest.h"

#include <errno.h>
#include <xxhash.h>
#include <zlib.h>

enum {
	BLOCK_SIZE = 64 * 1024
};

DEFINE_CLEANUP(XXH3_state_t *, XXH3_freeState)

static struct digest canonical(XXH128_hash_t hash)
{
	XXH128_canonical_t bytes;
	struct digest digest;

	XXH128_canonicalFromHash(&bytes, hash);
	memcpy(digest.bytes, bytes.digest, sizeof(digest.bytes));
	return digest;
}

struct digest digest_of(struct span bytes)
{
	return canonical(XXH3_128bits(bytes.data, bytes.size));
}

struct digest digest_chain(struct digest first, struct digest second)
{
	const struct digest both[] = { first, second };

	return canonical(XXH3_128bits(both, sizeof(both)));
}

int digest_file(const struct file *file, struct digest *digest)
{
	_cleanup_(XXH3_freeStatep) XXH3_state_t *state = XXH3_createState();
	/* Not on the stack, which in the agent is a Java thread's. */
	_cleanup_free_ uint8_t *block = aligned_alloc(64, BLOCK_SIZE);

	if (!state || !block)
		return -ENOMEM;

	XXH3_128bits_reset(state);
	for (uint64_t offset = 0; offset < file->size; offset += BLOCK_SIZE) {
		size_t size = (size_t)MIN(BLOCK_SIZE, file->size - offset);
		int r = file_read(file, offset, block, size);

		if (r < 0)
			return r;
		XXH3_128bits_update(state, block, size);
	}
	*digest = canonical(XXH3_128bits_digest(state));
	return 0;
}

uint32_t crc32_of(struct span bytes)
{
	return (uint32_t)crc32_z(0, bytes.data, bytes.size);
}

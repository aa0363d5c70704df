#include "base/digest.h"

#include <errno.h>
#include <libdeflate.h>
#include <xxhash.h>
#if defined(HAVE_XXH_X86DISPATCH_H) && !defined(XXH_INLINE_ALL)
#include <xxh_x86dispatch.h>
#endif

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

int digest_path(const char *path, struct digest *digest)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	int r = file_open(path, &file);

	return r < 0 ? r : digest_file(&file, digest);
}

static void digest_add(void *state, struct span bytes)
{
	XXH3_128bits_update(state, bytes.data, bytes.size);
}

int digest_pieces(const struct pieces *pieces, struct digest *digest, struct cause *cause)
{
	_cleanup_(XXH3_freeStatep) XXH3_state_t *state = NULL;
	int r;

	if (pieces->bytes && pieces->size <= PIECE_SIZE) {
		*digest = digest_of(pieces_span(pieces));
		return 0;
	}
	state = XXH3_createState();
	if (!state)
		return -ENOMEM;
	XXH3_128bits_reset(state);
	r = pieces_each(pieces, digest_add, state, cause);
	*digest = canonical(XXH3_128bits_digest(state));
	return r;
}

int digest_within(const struct mapping *mapping, struct span bytes, struct digest *digest)
{
	const struct pieces pieces = pieces_within(mapping, bytes);

	return digest_pieces(&pieces, digest, NULL);
}

void crc32_add(void *crc, struct span bytes)
{
	uint32_t *value = crc;

	*value = bytes.size > 0 ? libdeflate_crc32(*value, bytes.data, bytes.size) : *value;
}

uint32_t crc32_of(struct span bytes)
{
	return libdeflate_crc32(0, bytes.data, bytes.size);
}

struct digest stat_digest(const struct stat *status)
{
	const uint64_t facts[] = {
		status->st_dev,
		status->st_ino,
		(uint64_t)status->st_size,
		(uint64_t)status->st_ctim.tv_sec,
		(uint64_t)status->st_ctim.tv_nsec,
	};

	return digest_of((struct span){ (const uint8_t *)facts, sizeof(facts) });
}

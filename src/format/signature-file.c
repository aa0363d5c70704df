#include "format/signature-file.h"

#include <nettle/base64.h>
#include <stdio.h>

#include "format/hashes.h"
#include "format/manifest.h"
#include "format/public-key.h"

static bool is_digest_of(struct span encoded, const struct nettle_hash *hash, struct span bytes)
{
	uint8_t digest[HASH_MAX_SIZE];
	char text[BASE64_ENCODE_RAW_LENGTH(HASH_MAX_SIZE) + 1] = "";

	base64_encode_raw(text, hash->digest_size, hash_compute(hash, bytes, digest).data);
	return span_is(encoded, text);
}

bool block_is_of_another_file(const struct pkcs7 *block, struct span file)
{
	const struct nettle_hash *hash = hash_of_oid(block->algorithm);
	uint8_t room[HASH_MAX_SIZE];

	if (!hash)
		return false;
	return block->digest.size > 0 ? !span_equal(block->digest, hash_compute(hash, file, room))
				      : public_key_refutes(block, hash, file);
}

int section_match_digests(struct span section, const char *suffix, struct span bytes,
			  enum digest_match *match)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	*match = DIGEST_ABSENT;
	for (size_t i = 0; *match != DIGEST_DIFFERS && hashes[i].name; i++) {
		char name[64];

		snprintf(name, sizeof(name), "%s%s", hashes[i].name, suffix);
		if (manifest_attribute(section, name, &value))
			*match = is_digest_of(buffer_span(&value), hashes[i].code, bytes)
					 ? DIGEST_AGREES
					 : DIGEST_DIFFERS;
	}
	return buffer_status(&value);
}

#include "jdk/fingerprint.h"

#include "format/jimage.h"

enum {
	LIBJVM_START = 4096
};

static int digest_at_depth(const struct mapping *file, enum fingerprint_depth depth, uint64_t start,
			   struct digest *digest)
{
	struct digest size = { 0 };

	if (depth == FINGERPRINT_WHOLE)
		return digest_within(file, file->bytes, digest);
	for (size_t i = 0; i < sizeof(uint64_t); i++)
		size.bytes[i] = (uint8_t)((uint64_t)file->bytes.size >> (8 * i));
	*digest = digest_chain(
		size, digest_of(span_slice(file->bytes, 0, (size_t)MIN(start, file->bytes.size))));
	return 0;
}

int jdk_fingerprint(const struct jdk_files *files, enum fingerprint_depth depth, struct digest *out)
{
	/* Only the first counts: another may be a package of its own, which comes and goes. */
	static const char *const machines[] = { "lib/server/libjvm.so", "lib/client/libjvm.so",
						"lib/minimal/libjvm.so", "lib/zero/libjvm.so" };
	_cleanup_mapping_ struct mapping image = { 0 };
	_cleanup_mapping_ struct mapping library = { 0 };
	struct digest digest;
	int r = jdk_files_map(files, "lib/modules", &image);

	if (r < 0)
		return r;
	if (digest_at_depth(&image, depth, jimage_index_size(image.bytes), out) < 0)
		return -ENOMEM;

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		r = jdk_files_map(files, machines[i], &library);
		if (r >= 0 || r == -ENOMEM)
			break;
	}
	/* A JDK that is still staged in several trees may have no VM yet. */
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	if (digest_at_depth(&library, depth, LIBJVM_START, &digest) < 0)
		return -ENOMEM;
	*out = digest_chain(*out, digest);
	return 0;
}

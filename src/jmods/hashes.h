/*
 * java.base holds a hash of most other modules, and jlink refuses a jmod that does not match. So
 * where a rebuilt jmod is not the original, java.base gets the new hash.
 */
#pragma once

#include "base/sha2.h"
#include "jmods/source.h"

/* Returns 1 for a JDK that hashes the whole file, as 11 did at first, or 0 if only the classes. */
int hashes_cover_whole_file(const struct install *install);

int hash_classes(const struct source *source, const struct module *module, struct sha256 *hash);
int hash_file(const struct context *ctx, const char *path, struct sha256 *hash);

struct new_hash {
	bool known;
	struct sha256 value;
};

/*
 * Writes into java.base's module-info those that are known of HASHES, which has one for each module
 * of the image. Returns 1 if that changed it, or 0.
 */
int hashes_patch(const struct install *install, const struct new_hash *hashes,
		 struct buffer *module_info);

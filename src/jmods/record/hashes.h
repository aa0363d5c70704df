/*
 * java.base holds a hash of most other modules, and jlink refuses a jmod that does not match. So
 * where a rebuilt jmod is not the original, java.base gets the new hash.
 */
#pragma once

#include "base/sha2.h"
#include "jmods/module/install.h"

enum hash_scope {
	HASH_CLASSES,
	HASH_WHOLE_FILE, /* as 11 did at first */
};

int hashes_find_scope(const struct install *install, enum hash_scope *scope);

struct new_hash {
	bool known;
	struct sha256 value;
};

/*
 * Writes into java.base's module-info those that are known of HASHES, which has one for each module
 * of the image.
 */
int hashes_patch(const struct install *install, const struct new_hash *hashes,
		 struct buffer *module_info, bool *changed);

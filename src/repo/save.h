/* Writes a repository's database. Rows go in sorted, so equal packages give equal bytes. */
#pragma once

#include "base/atomic.h"
#include "repo/package.h"

enum package_standing {
	STANDING_CURRENT, /* it counts, and is whole */
	STANDING_SUPERSEDED,
	STANDING_SKIPPED,
};

/* PREVIOUS is the last package before this one that is current, or NULL. */
enum package_standing package_standing(const struct package_record *package,
				       const struct package_record *previous);

enum repository_use {
	FOR_QUERIES,
	FOR_PACKAGES, /* only those will be read, so it has no names */
};

/* PACKAGES are in the order of package_compare(). */
int repository_save(const struct context *ctx, const struct package_records *packages,
		    enum repository_use use, const struct lock *lock);

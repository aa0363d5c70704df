/* Keeping a cache within its limit. */
#pragma once

#include "cds/cache/cache.h"
#include "cds/record.h"

/* What counts against the limit. */
int cache_size(const struct context *ctx, const struct cache *cache, uint64_t *size);
/* Removes an archive with its record, or any other file. */
int cache_remove(const struct context *ctx, const char *path);
/* Removes what was used longest ago until at most LIMIT bytes are left. Work in hand stays. */
int cache_trim(const struct context *ctx, const struct cache *cache, uint64_t limit);
/* Removes the oldest archives of the program and the JDK that NEWEST is for, if there are too many.
 */
int cache_trim_program(const struct context *ctx, const struct cache *cache,
		       const struct cds_record *newest);

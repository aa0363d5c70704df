/* Why a program has no archive, kept in the cache for later runs and for `cds list`. */
#pragma once

#include "cds/cache/cache.h"
#include "format/jsa.h"

/* Notes why PROGRAM, or a part of it, has no archive. There is one such note for each KEY. */
void outcome_decline(const struct cache *cache, struct digest key, const char *program,
		     const char *why);

/* KEY is that of the application's history. With no WHY, it takes the note of a failure away. */
void outcome_set_failure(const struct cache *cache, struct digest key, enum jsa_kind kind,
			 const char *program, const char *why);
/* Whether it is time to try again. If not, it logs why. */
bool outcome_allows_dump(const struct context *ctx, const struct cache *cache, struct digest key,
			 enum jsa_kind kind);

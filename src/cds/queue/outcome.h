/* What became of a dump in the background, kept in the cache for later runs and for `cds list`. */
#pragma once

#include "cds/cache/cache.h"

struct outcome {
	const struct cache *cache;
	struct digest identity;
	const char *program;
	struct buffer errors;
	struct buffer warnings;
};

/* A context that collects the dump's messages. */
struct context outcome_context(struct outcome *outcome);
/* RESULT is that of the dump. One that was killed or met changed jars has not failed. */
void outcome_save(const struct outcome *outcome, int result);
/* Whether it is time to try again. If not, it logs why. */
bool outcome_allows_dump(const struct context *ctx, const struct outcome *outcome);
void outcome_release(struct outcome *outcome);

/* Notes why PROGRAM, or a part of it, has no archive. There is one such note for each KEY. */
void outcome_decline(const struct cache *cache, struct digest key, const char *program,
		     const char *why);

/* What is known of a class path's jars, kept in the cache so that a start need not read them. */
#pragma once

#include "cds/cache/cache.h"
#include "java/jar-facts.h"

/* It leaves MEMO empty unless the cache has a sound one. */
void memo_load(const struct cache *cache, const char *class_path, struct jar_memo *memo);
/* It keeps the facts that are settled, if any of them is new. */
int memo_save(const struct context *ctx, const struct cache *cache, const char *class_path,
	      const struct jar_memo *memo);

/* Making an application's archive for the system's cache, with a JVM that has no privileges. */
#pragma once

#include "cds/bind/bind.h"
#include "system/declared.h"

/* It works in a directory inside CACHE, and adds nothing to that. */
int system_dump(const struct context *ctx, const struct config *config, const struct cache *cache,
		const struct declared *declared, struct cds_archive *archive);
/* Waits for a dump that is ending, and removes what it left. */
int system_dump_tidy(const struct context *ctx, const struct cache *cache);

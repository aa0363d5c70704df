/*
 * The archives in a cache. Each is bound to one place of its jars and never changes, so one that
 * was found sound stays so until java opens it. Jars that moved get a rebound copy.
 */
#pragma once

#include "cds/bind.h"
#include "cds/cache.h"

struct stored {
	char *path;
	/* It could not be bound, so it needs the class path that it was dumped with. */
	bool fixed;
};

/*
 * Looks in the user's cache and then the system's, either of which may be closed. Returns 1 with
 * FOUND->path for the caller to free, or 0.
 */
int store_find(const struct context *ctx, const struct cache *user, const struct cache *system,
	       const struct app *app, enum jsa_kind kind, struct stored *found);

/* Adds an archive, and makes room for it. PATH, unless NULL, gets its path for the caller to free.
 */
int store_add(const struct context *ctx, const struct cache *cache, const struct app *app,
	      struct cds_archive *archive, char **path);

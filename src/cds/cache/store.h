/*
 * The archives in a cache. Each is bound to one place of its jars and never changes, so one that
 * was found sound stays so until java opens it. Jars that moved get a rebound copy.
 */
#pragma once

#include "cds/bind/bind.h"
#include "cds/cache/cache.h"

struct stored {
	char *path;
	struct cds_record record;
	bool read_whole; /* to be found sound, since the file has been copied or touched */
};

#define _cleanup_stored_ _cleanup_(stored_release)

static inline void stored_release(struct stored *stored)
{
	free(stored->path);
	cds_record_release(&stored->record);
}

/*
 * Looks in the user's cache and then the system's, either of which may be closed. FOUND keeps no
 * path if there is none.
 */
int store_find(const struct context *ctx, const struct cache *user, const struct cache *system,
	       const struct app *app, enum jsa_kind kind, struct stored *found);

/* The path that the archive would get, for the caller to free. */
int store_path(const struct cache *cache, const struct app *app, const struct cds_archive *archive,
	       char **path);
/* Adds an archive, and makes room for it. PATH, unless NULL, gets its path, to be freed. */
int store_add(const struct context *ctx, const struct cache *cache, const struct app *app,
	      struct cds_archive *archive, char **path);

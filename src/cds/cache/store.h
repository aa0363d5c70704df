/*
 * The archives in a cache. Each serves its jars wherever they are, and is a read-only file that
 * never changes.
 */
#pragma once

#include "cds/bind/bind.h"
#include "cds/cache/cache.h"

/* A zeroed one is empty. */
struct stored {
	char *path;
	struct file file; /* the one that was found sound, whatever has the path now */
	const struct cache *cache;
	struct cds_record record;
	bool read_whole; /* to be found sound, since the file has been copied or touched */
};

#define _cleanup_stored_ _cleanup_(stored_release)

void stored_release(struct stored *stored);

/*
 * Looks in the user's cache and then the system's, either of which may be closed. FOUND keeps no
 * path if there is none. It writes nothing.
 */
int store_find(const struct context *ctx, const struct cache *user, const struct cache *system,
	       const struct app *app, enum jsa_kind kind, struct stored *found);
/* Keeps it from being trimmed soon, and saves later runs from reading it whole. */
void store_note_use(const struct context *ctx, const struct stored *found);

/* The path that such an archive has, for the caller to free. NULL is -ENOMEM. */
char *store_path(const struct cache *cache, const struct app *app, enum jsa_kind kind);
/* Adds an archive, and makes room for it. PATH, unless NULL, gets its path, to be freed. */
int store_add(const struct context *ctx, const struct cache *cache, const struct app *app,
	      struct cds_archive *archive, char **path);

/* The dumps that wait in a cache, and making them. */
#pragma once

#include "cds/queue/job.h"

enum {
	/* What has killed so many dumps in the background is not provoked again. */
	BACKGROUND_TRIES = 3
};

/* Gives -ENOENT unless the application with KEY has one that can be read. */
int pending_load(const struct cache *cache, struct digest key, struct dump_job *job);
/* The same by the path of its file. */
int pending_load_file(const char *path, struct dump_job *job);

/* The job's claim is held for these. LIST has its classes, or for a layer the class log. */
int pending_save_list(const struct cache *cache, const struct dump_job *job, struct span list);
int pending_save_layer(const struct cache *cache, const struct dump_job *job, const char *layer);
int pending_save(const struct cache *cache, const struct dump_job *job);

/*
 * Makes the archive, or notes why that has failed. The job stays if the dump is killed, as it is
 * when room runs out. It stays too if the jars have gone, since the next run may have them
 * elsewhere.
 */
void pending_dump_in_background(const struct cache *cache, struct dump_job *job);
/* Waits for all that is going on in the cache, and then makes each dump that is left. */
int pending_finish_all(const struct context *ctx, const struct cache *cache);

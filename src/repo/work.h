/*
 * What 'repo index' keeps beside a database, in the directory .NAME.work, so as not to do it twice:
 * the packages that a run has read so far, and the digests of a large repository's files.
 */
#pragma once

#include "base/table.h"
#include "repo/repository.h"

struct known_digest {
	struct digest status; /* stat_digest() */
	struct digest content;
};

/* Its owner sets the first, and zeroes the rest. */
struct work {
	const struct context *ctx;
	char *directory;
	ARRAY(struct repository *) parts;
	size_t next_part;
	ARRAY(struct known_digest) digests; /* sorted */
};

#define _cleanup_work_ _cleanup_(work_release)

/* Reads what earlier runs have left. The caller holds the lock of DATABASE. */
int work_open(struct work *work, const char *database);
/* Returns NULL if no file with that STATUS is known. Threads may share WORK. */
const struct digest *work_find_digest(const struct work *work, struct digest status);
/* Keeps the COUNT DIGESTS, which it sorts, in place of those that it had. */
int work_save_digests(struct work *work, struct known_digest *digests, size_t count);
/* Keeps PACKAGES, which are sorted, as a part. *OUT lasts as long as WORK. */
int work_save_part(struct work *work, const struct package_records *packages,
		   const struct repository **out);
/* Removes the parts, once the database has them, and the directory if it is then empty. */
int work_finish(const struct work *work);
void work_release(struct work *work);

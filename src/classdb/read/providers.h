/* The answers to a look-up: which files provide which names. */
#pragma once

#include "classdb/read/identity.h"

/* A library as a database recorded it. It lasts as long as the search path. */
struct recorded_file {
	char *path; /* absolute */
	struct identity identity;
	uint64_t rank; /* the lowest wins: by database, then by preference, then by name */
	bool preferred;
	bool is_unlisted; /* no directory's database has it */
	bool is_dormant;  /* no search finds it; a repository's unlisted files start so */
	bool is_private;  /* see SCOPE_PRIVATE; it ranks after the other files of every database */
};

/* The place of its database in the path. */
static inline size_t recorded_file_database(const struct recorded_file *file)
{
	return file->rank >> 32 & INT32_MAX;
}

struct provider {
	char *name;
	const struct recorded_file *file;
	enum kind kind;
	uint16_t release;
	uint32_t crc;
	uint64_t size;
};

/* A zeroed list is empty. It owns the names. */
struct providers {
	struct provider *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_providers_ _cleanup_(providers_release)

/* Sorts by name, kind, rank and release, which puts each name's winner of a kind first. */
void providers_sort(struct providers *providers);
/* Swaps the one at INDEX with the first after the *KEPT ones, and counts it among those. */
void providers_keep(struct providers *providers, size_t index, size_t *kept);
/* Drops all but the first COUNT. */
void providers_truncate(struct providers *providers, size_t count);
/* Keeps those for which KEEP holds. PREVIOUS is the last one kept, or NULL. */
void providers_filter(struct providers *providers,
		      bool (*keep)(const struct provider *provider, const struct provider *previous,
				   const void *data),
		      const void *data);
/* Whether both are of one name and kind, so that only one of them can win. */
bool providers_compete(const struct provider *a, const struct provider *b);
void providers_release(struct providers *providers);

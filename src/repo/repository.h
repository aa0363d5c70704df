/* A repository's database, which packages.db(5) describes. */
#pragma once

#include "classdb/read/reader.h"
#include "repo/package.h"

#define REPOSITORY_NAME "packages.db"

extern const struct sql_format repository_format;

/* A zeroed one is closed. It must not move. Threads may share it. */
struct repository {
	char *path;
	pthread_mutex_t mutex; /* guards the handle */
	struct sql sql;
	sqlite3_stmt *section;
	size_t mapped_size; /* of the sections that were read since their pages were given back */
	ARRAY(struct package_record) packages; /* in the order of package_compare() */
};

#define _cleanup_repository_ _cleanup_(repository_close)

/* PATH may be the directory that has it. A failure is not logged, and is the handle's status. */
int repository_open(struct repository *repository, const char *path);
/* Logs why the handle has failed, if it has: a query may pass over a section that it cannot read.
 */
int repository_check(const struct context *ctx, const struct repository *repository);
/* Whether it is sound, and was made of just the files of the sorted PACKAGES. */
bool repository_holds(const struct repository *repository, const struct package_records *packages);
/* Adds its names to PATH, with each file under TREE_ROOT. */
int repository_serve(const struct context *ctx, const struct repository *repository,
		     struct search_path *path);
void repository_close(struct repository *repository);

/* The id of a section of the library in ROW. The small ones of all libraries lie together. */
static inline int64_t section_id(int64_t row, enum skeleton_section section)
{
	return (int64_t)section << 32 | row;
}

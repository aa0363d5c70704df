/* Reads class databases: one, or a path of them. A path serves one thread at a time. */
#pragma once

#include "classdb/identity.h"

/* A library as a database recorded it. It lasts as long as the path. */
struct recorded_file {
	char *path; /* absolute */
	struct identity identity;
	uint64_t rank; /* the lowest wins: by database, then by name */
};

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

struct database {
	char *path; /* with links resolved */
	char *directory;
	struct sql sql;
	sqlite3_stmt *probe;
	sqlite3_stmt *file_by_id;
	struct recorded_file *files; /* by id, each read on first use */
	size_t file_count;
	size_t position; /* in the path */
};

/* A zeroed path is empty. */
struct search_path {
	struct database *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_providers_ _cleanup_(providers_release)
#define _cleanup_search_path_ _cleanup_(search_path_close)

/* Appends a database, or the one that a directory holds. One that is there already is ignored. */
int search_path_add(const struct context *ctx, struct search_path *path, const char *place);
/* Whether search_path_add() would find a file to open. */
bool place_has_database(const char *place);
/* Reads every byte of each database, to be sure that it is whole. */
int search_path_verify(const struct context *ctx, struct search_path *path);
void search_path_close(struct search_path *path);

/* These add to OUT. NAME and PATTERN are as stored: a.b.C for a class, a path for a resource. */
int search_name(const struct context *ctx, struct search_path *path, const char *name,
		struct providers *out);
int search_prefix(const struct context *ctx, struct search_path *path, const char *prefix,
		  struct providers *out);
/* PATTERN is for SQLite's GLOB. */
int search_glob(const struct context *ctx, struct search_path *path, const char *pattern,
		struct providers *out);
int search_binding(const struct context *ctx, struct search_path *path, struct md5 md5,
		   struct providers *out);

/* Sorts by name, kind, rank and release, which puts each name's winner of a kind first. */
void providers_sort(struct providers *providers);
/* Keeps those for which KEEP holds. PREVIOUS is the last one kept, or NULL. */
void providers_filter(struct providers *providers,
		      bool (*keep)(const struct provider *provider, const struct provider *previous,
				   const void *data),
		      const void *data);
/* Whether both are of one name and kind, so that only one of them can win. */
bool providers_compete(const struct provider *a, const struct provider *b);
void providers_release(struct providers *providers);

/* Reads class databases: one, or a path of them. A path serves one thread at a time. */
#pragma once

#include "classdb/read/providers.h"

struct database {
	char *path; /* with links resolved */
	char *directory;
	struct sql sql;
	sqlite3_stmt *probe;
	sqlite3_stmt *file_by_id;
	sqlite3_stmt *preference;     /* NULL in version 1 */
	struct recorded_file **files; /* by id, each read on first use */
	size_t file_count;
	struct index_scope scope;
	size_t position; /* in the path */
	bool in_memory;  /* its path is only a name for messages */
};

/* A zeroed path is empty. */
struct search_path {
	struct database *items;
	size_t count;
	size_t capacity;
	bool unmapped; /* set first, to open each as sql_open_unmapped() does */
	bool nested;   /* searches also find what is inside other jars, which no JVM would */
	bool as_ext;   /* they find only what is part of an ext directory, and nothing private */
};

#define _cleanup_search_path_ _cleanup_(search_path_close)

/* Appends a database, or the one that a directory holds. One that is there already is ignored. */
int search_path_add(const struct context *ctx, struct search_path *path, const char *place);
/* Takes over a database that was made in memory, with absolute paths. */
int search_path_adopt(const struct context *ctx, struct search_path *path, struct sql *sql);
/* Appends a FILE of another FORMAT that has CLASSDB_NAME_TABLES. Its paths count from DIRECTORY. */
int search_path_add_tables(const struct context *ctx, struct search_path *path, const char *file,
			   const struct sql_format *format, const char *directory);
/* Whether search_path_add() would find a file to open. */
bool place_has_database(const char *place);
/* Reads every byte of each database, to be sure that it is whole. */
int search_path_verify(const struct context *ctx, struct search_path *path);
void search_path_close(struct search_path *path);

/* The file of that id, which lasts as long as the database. It does not log. */
int database_file(struct database *database, int64_t id, const struct recorded_file **out);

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

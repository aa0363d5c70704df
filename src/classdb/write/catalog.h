/* The whole content of one class database, in memory. */
#pragma once

#include "classdb/read/reader.h"
#include "classdb/write/library.h"

enum {
	GCJ_DEFAULT_CAPACITY = 32749
};

/* gcj-dbtool's statement that a class with these bytes is compiled into some library. */
struct binding {
	struct md5 md5;
	uint32_t crc;
	uint64_t size;
	char *name;
	char *library; /* absolute */
	size_t order;  /* among bindings of one MD5, the highest is kept */
};

/* A zeroed catalog is empty. It owns all that it points to. */
struct catalog {
	char *directory; /* the database's, with links resolved */
	ARRAY(struct library) libraries;
	ARRAY(struct binding) bindings;
	int64_t capacity; /* only reported back by gcj-dbtool -l; 0 for the default */
	struct index_scope scope;
};

#define _cleanup_catalog_ _cleanup_(catalog_release)

/* Starts an empty catalog for the database at PATH, which need not exist. */
int catalog_init(const struct context *ctx, struct catalog *catalog, const char *path);
void catalog_release(struct catalog *catalog);

/* Takes the content of LIBRARY over. */
int catalog_add_library(struct catalog *catalog, struct library *library);
/* Copies BINDING, with these two strings. */
int catalog_add_binding(struct catalog *catalog, struct binding binding, struct span name,
			const char *library);
/* Sorts libraries by path and bindings by MD5. Of equal ones the last added stays. */
void catalog_sort(struct catalog *catalog);
/* In a sorted catalog. */
const struct library *catalog_find(const struct catalog *catalog, const char *path);

/* catalog-load.c */

enum load_depth {
	LOAD_FILES, /* libraries without their entries, and bindings */
	LOAD_ALL,
};

/*
 * Opens the database at PATH as SQL, verifies it, and adds its content. A failure is not logged,
 * and is SQL's status.
 */
int catalog_load(struct catalog *catalog, const char *path, enum load_depth depth, struct sql *sql);

/* catalog-save.c */

/* Sorts the catalog and writes it, unless the file has these bytes already. */
int catalog_save(const struct context *ctx, struct catalog *catalog, const struct lock *lock);
/* Sorts it and adds it to PATH, as a database in memory. Its directory must be the root. */
int catalog_serve(const struct context *ctx, struct catalog *catalog, struct search_path *path);
/* Fills the tables of CLASSDB_NAME_TABLES, in which the libraries rank in the order that they have.
 */
int catalog_save_names(const struct catalog *catalog, struct sql *sql);

/* What a repository's database knows of one package file. */
#pragma once

#include "java/skeleton-write.h"
#include "repo/package-format.h"

struct repository;

/* A jar or a JNI library. */
struct packaged_file {
	struct skeleton_source source;
	char *path; /* absolute */
	/* Its sections are in a row of a database, or else here. */
	struct repository *repository;
	int64_t row;
	struct skeleton_bytes bytes;
};

/* A zeroed one is empty. It owns all that it points to. */
struct package_record {
	char *file; /* its name, with no directory */
	uint64_t size;
	struct digest digest;
	enum package_format format;
	char *name, *version, *architecture; /* NULL if they cannot be read */
	char *damage;                        /* why it is skipped, or NULL */
	/* Lines that start with the kind of a relation, and go on in its format's own syntax. */
	struct buffer relations;
	/* The rest is there only if it has been read whole. */
	bool is_whole;
	struct buffer links;   /* the path and the text of each, with a NUL after both */
	struct buffer scripts; /* likewise, the path and what start_script_read() gives */
	/* Likewise, in octal: of those files, and of each directory that not everyone may enter. */
	struct buffer modes;
	ARRAY(struct packaged_file) files;
};

/* A list borrows its records. */
struct package_records {
	const struct package_record **items;
	size_t count;
	size_t capacity;
};

#define _cleanup_package_record_ _cleanup_(package_record_release)

/* Adds a file with no content yet, and takes PATH over. NULL is -ENOMEM. */
struct packaged_file *package_add_file(struct package_record *package, char *path);
/* By name, and of one name the one that counts first: the newest, by its distribution's rule. */
int package_compare(const struct package_record *a, const struct package_record *b);
/* Frees all that is there only if it is whole. */
void package_record_empty(struct package_record *package);
void package_record_release(struct package_record *package);

int package_records_add(struct package_records *list, const struct package_record *package);
void package_records_release(struct package_records *list);

/* Where the files and links of some packages would be, if all of them were installed. */
#pragma once

#include "base/file-tree.h"
#include "repo/package.h"

struct placement {
	const struct package_record *package;
	const char *path; /* where it is */
	/* Where it would be, had an earlier package not taken that; or NULL. It is then beside
	 * that, as PACKAGE=NAME. */
	const char *contested;
	const struct packaged_file *file; /* NULL for a link */
};

/* It borrows from the packages. The content of a file's node is its skeleton_source. */
struct layout {
	const struct file_tree
		*base; /* of a repository that these packages are uploads to, or NULL */
	struct file_tree tree;
	ARRAY(struct placement) placements;
	struct strings texts;
};

#define _cleanup_layout_ _cleanup_(layout_release)

/* Adds a package's files and links. It gives 0 or -ENOMEM. */
int layout_add(struct layout *layout, const struct package_record *package);
void layout_release(struct layout *layout);

/* The directories that have a class database on any distribution, by their order in the path. */
enum {
	NO_JAVA_DIRECTORY = 5
};

/* The one that PATH is in, or below. */
unsigned java_directory_of(const char *path);
/* What follows that directory and its slash. */
const char *java_directory_rest(const char *path);

/* Takes the jars, JNI libraries and links from the members of a package's archive. */
#pragma once

#include <archive.h>

#include "base/table.h"
#include "repo/package.h"

/* Its owner sets the first two, and zeroes the rest. */
struct package_contents {
	struct package_record *package;
	struct cause *cause;
	size_t member_count;
	uint64_t expanded_size;
	uint64_t kept_size;
	size_t link_count;
	struct table hard_links; /* by the name that the archive gave first */
	bool has_scratch;
	struct file scratch; /* in memory: the member that is being read */
};

struct member {
	const char *path;
	mode_t mode;            /* with its type */
	const char *target;     /* of a symbolic link */
	const char *first_name; /* of a file that has several, or NULL */
	uint64_t size;          /* of the content that follows in the archive */
};

/* Reads all of the member's content from ARCHIVE, and sets *IS_READ, or else none of it. */
int contents_add(struct package_contents *contents, const struct member *member,
		 struct archive *archive, bool *is_read);
/* Adds the links that a SCRIPT, which runs after the installation, has update-alternatives make. */
int contents_add_alternatives(struct package_contents *contents, struct span script);
/* The package is then whole. */
int contents_finish(struct package_contents *contents);
void contents_release(struct package_contents *contents);

/* Says why ARCHIVE has failed. */
int archive_failure(struct archive *archive, struct cause *cause);

/* Reads a set of files into a catalog, in parallel. */
#pragma once

#include "base/root.h"
#include "classdb/read/preferences.h"
#include "classdb/write/catalog.h"

/* A file that was left out, and why. */
struct reject {
	char *path;
	struct cause cause;
};

/* A zeroed scan is empty. */
struct scan {
	struct catalog catalog;
	ARRAY(struct reject) rejects; /* by path */
	struct preferences preferences;
	struct strings siblings; /* for SCOPE_PRIVATE: the distribution's Java directories, with no
				    links */
};

/*
 * Adds the libraries among PATHS, which are absolute, to a scan whose catalog is initialised. What
 * is missing or is no library is passed over. A library that KNOWN, if given, has with the same
 * content is not parsed, and so lacks its entries. With KNOWN, nothing nested is read. ROOT may be
 * NULL.
 */
int scan_files(const struct context *ctx, struct scan *scan, const struct root *root,
	       const struct strings *paths, const struct catalog *known);
int scan_reject(struct scan *scan, const char *path, const struct cause *cause);
void scan_release(struct scan *scan);

/*
 * Paths in trees that are laid over one another, with links resolved inside them and never on the
 * host. A root is one such layer, and the staging trees of a package build are several.
 */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/file-tree.h"

struct location {
	char *path; /* on the host, with no links */
	bool is_directory;
	bool outside; /* a link led out of the directory where the search began */
	bool exposed; /* someone other than root can change it or the way there, found or not */
};

#define _cleanup_location_ _cleanup_(location_release)

static inline void location_release(struct location *location)
{
	free(TAKE_PTR(location->path));
}

/* Adds the host's path of a directory, with no links; "" stands for the host's root. */
int layers_add(const struct context *ctx, struct strings *layers, const char *directory);
/* Follows DIRECTORY/NAME. These two do not log, and threads may share LAYERS. */
int layers_find(const struct strings *layers, const char *directory, const char *name,
		struct location *location);
/* The same, where TREE lies over the first layer. It may be NULL. */
int layers_find_under(const struct strings *layers, const struct file_tree *tree,
		      const char *directory, const char *name, struct location *location);
/* Adds the names that a directory has in any layer, and sorts them. */
int layers_list(const struct strings *layers, const char *directory, const char *name,
		struct strings *names);

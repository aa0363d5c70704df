/* Paths of a system that is mounted under a root, whose absolute links must not reach the host. */
#pragma once

#include "base/file.h"
#include "base/layers.h"

/* Where refresh keeps what it knows of a system. */
#define STATE_DIRECTORY "/var/lib/jvmdb"

/* A zeroed one is closed. Threads may share it. */
struct root {
	const char *directory; /* absolute, or NULL for the running system */
	struct strings layers; /* only that one */
	const struct file_tree
		*tree; /* borrowed: it lies over that when links are resolved; or NULL */
};

/* What comes before the system's own path in the host's. */
static inline const char *root_top(const struct root *root)
{
	return root->directory ? root->directory : "";
}

/* DIRECTORY may be NULL. */
int root_open(const struct context *ctx, const char *directory, struct root *root);
/* One that has nothing but TREE. It gives 0 or -ENOMEM. */
int root_open_tree(const struct file_tree *tree, struct root *root);
void root_close(struct root *root);

/* Sets *HOST to the host's path, with no links, of what PATH leads to. It does not log. */
int root_resolve(const struct root *root, const char *path, char **host);
/* The same, after making the directory and those above it. */
int root_make_directory(const struct root *root, const char *path, char **host);
/* The same, but the last part need not exist, and may be a link. */
int root_locate(const struct root *root, const char *path, char **host);
/* As root_resolve(), but of a host's path. One that is outside the root is resolved on the host. */
int root_realpath(const struct root *root, const char *host, char **real);
/* What the tree has at a host's path with no links, or NULL if that is for the disk to say. */
const struct tree_node *root_node(const struct root *root, const char *real);
/* Whether a host's path is a directory, or a link, in the tree or on the disk. */
bool root_is_directory(const struct root *root, const char *host);
bool root_is_link(const struct root *root, const char *host);
/* As directory_list() and mapping_open(). */
int root_list(const struct root *root, const char *path, struct strings *names);
int root_map(const struct root *root, const char *path, struct mapping *file);
/* Adds the system's own paths, with no links, of what matches an absolute shell PATTERN. */
int root_glob(const struct root *root, const char *pattern, struct strings *paths);

/*
 * Whether we are root, and another user can change PATH or the way there from the root. That user
 * could then turn what we write or remove at a path against any other file.
 */
int root_is_exposed(const struct root *root, const char *path, bool *exposed);
#define EXPOSED_TEXT "another user can change it, so root leaves it alone"

/* The system's own path of a host path that is under the root. */
const char *root_inside(const struct root *root, const char *host);

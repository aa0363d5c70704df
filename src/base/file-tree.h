/* Files, links and directories that are on no disk, such as those of a repository's packages. */
#pragma once

#include "base/table.h"

/*
 * What stands for the directory of a root that has only such files. No user's file has a path that
 * starts with it, and it is never printed.
 */
#define TREE_ROOT "/\1\2"

enum node_kind {
	NODE_DIRECTORY,
	NODE_FILE,
	NODE_LINK,
	NODE_GONE, /* it hides what the tree below, or the disk, has there */
};

struct tree_node {
	enum node_kind kind;
	const void *content; /* what the owner knows of a file, or a link's text; borrowed */
};

/* A zeroed one is empty. Threads may share it once it is whole. */
struct file_tree {
	struct table nodes;            /* by absolute path */
	const struct file_tree *below; /* or NULL */
};

/* Adds the directories above PATH too. Gives -EEXIST if a file or a link is there, or -ENOMEM. */
int file_tree_add(struct file_tree *tree, struct span path, struct tree_node node);
/* No link is followed. A directory gives way to whatever is below it. Returns NULL for none. */
const struct tree_node *file_tree_find(const struct file_tree *tree, struct span path);
void file_tree_release(struct file_tree *tree);

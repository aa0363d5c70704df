#include "base/file-tree.h"

#include <errno.h>

int file_tree_add(struct file_tree *tree, struct span path, struct tree_node node)
{
	struct tree_node *added = table_intern(&tree->nodes, path, sizeof(*added));
	size_t count = 0;

	if (!added)
		return -ENOMEM;
	if (added->kind != NODE_DIRECTORY)
		return -EEXIST;
	*added = node;
	/* A directory that is there already has those above it. */
	while (count != tree->nodes.count && path.size > 0) {
		const uint8_t *slash = memrchr(path.data, '/', path.size);

		count = tree->nodes.count;
		path.size = slash ? (size_t)(slash - path.data) : 0;
		if (!table_intern(&tree->nodes, path, sizeof(*added)))
			return -ENOMEM;
	}
	return 0;
}

const struct tree_node *file_tree_find(const struct file_tree *tree, struct span path)
{
	const struct tree_node *directory = NULL;

	for (; tree; tree = tree->below) {
		const struct tree_node *node = table_get(&tree->nodes, path);

		if (node && node->kind != NODE_DIRECTORY)
			return node;
		directory = node ? node : directory;
	}
	return directory;
}

void file_tree_release(struct file_tree *tree)
{
	table_destroy(&tree->nodes, free);
}

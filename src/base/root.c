#include "base/root.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"

int root_open(const struct context *ctx, const char *directory, struct root *root)
{
	int r = layers_add(ctx, &root->layers, directory ? directory : "/");

	root->directory = r >= 0 && *root->layers.items[0] ? root->layers.items[0] : NULL;
	return r;
}

int root_open_tree(const struct file_tree *tree, struct root *root)
{
	root->directory = TREE_ROOT;
	root->tree = tree;
	return strings_add(&root->layers, TREE_ROOT);
}

void root_close(struct root *root)
{
	strings_release(&root->layers);
	root->directory = NULL;
}

int root_resolve(const struct root *root, const char *path, char **host)
{
	struct location location = { 0 };
	const struct tree_node *node;
	int r;

	if (!root->directory && !root->tree) {
		*host = realpath(path, NULL);
		return *host ? 0 : last_error();
	}
	node = file_tree_find(root->tree, span_of(path));
	if (node && node->kind == NODE_FILE) {
		*host = text_format("%s%s", root->layers.items[0], path);
		return *host ? 0 : -ENOMEM;
	}
	r = layers_find_under(&root->layers, root->tree, "", path, &location);
	*host = location.path;
	return r;
}

int root_locate(const struct root *root, const char *path, char **host)
{
	_cleanup_free_ char *parent = path_directory(path);
	_cleanup_free_ char *above = NULL;
	int r = parent ? root_resolve(root, parent, &above) : -ENOMEM;

	if (r < 0)
		return r;
	*host = path_join(above, path_name(path));
	return *host ? 0 : -ENOMEM;
}

/* NULL for a path that is outside the root. */
static const char *path_inside(const struct root *root, const char *host)
{
	return root->directory ? path_within(host, root->directory) : root->tree ? host : NULL;
}

int root_realpath(const struct root *root, const char *host, char **real)
{
	const char *inside = path_inside(root, host);

	return inside ? root_resolve(root, inside, real)
		      : root_resolve(&(struct root){ 0 }, host, real);
}

const struct tree_node *root_node(const struct root *root, const char *real)
{
	const char *inside = root->tree ? path_inside(root, real) : NULL;

	return inside ? file_tree_find(root->tree, span_of(inside)) : NULL;
}

bool root_is_directory(const struct root *root, const char *host)
{
	const struct tree_node *node = root_node(root, host);

	return node ? node->kind == NODE_DIRECTORY : is_directory(host);
}

bool root_is_link(const struct root *root, const char *host)
{
	const struct tree_node *node = root_node(root, host);

	return node ? node->kind == NODE_LINK : is_symlink(host);
}

int root_list(const struct root *root, const char *path, struct strings *names)
{
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(root, path, &host);

	return r < 0 ? r : directory_list(host, names);
}

/* DIRECTORY has matched all that precedes REST. What cannot be read has no match. */
static int glob_below(const struct root *root, const char *directory, struct span rest,
		      struct strings *paths)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_free_ char *host = NULL;
	_cleanup_free_ char *part = NULL;
	int r = root_resolve(root, directory, &host);

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	while (span_starts_with(rest, "/"))
		span_split(&rest, '/');
	if (rest.size == 0)
		return strings_add(paths, root_inside(root, host));

	part = span_dup(span_split(&rest, '/'));
	if (!part || (strpbrk(part, "*?[\\") ? directory_list(host, &names)
					     : strings_add(&names, part)) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < names.count; i++) {
		_cleanup_free_ char *path = path_join(directory, names.items[i]);

		if (!path || (fnmatch(part, names.items[i], FNM_PERIOD) == 0 &&
			      glob_below(root, path, rest, paths) < 0))
			return -ENOMEM;
	}
	return 0;
}

int root_glob(const struct root *root, const char *pattern, struct strings *paths)
{
	return glob_below(root, "/", span_of(pattern), paths);
}

int root_map(const struct root *root, const char *path, struct mapping *file)
{
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(root, path, &host);

	return r < 0 ? r : mapping_open(host, file);
}

int root_is_exposed(const struct root *root, const char *path, bool *exposed)
{
	_cleanup_location_ struct location location = { 0 };
	struct stat top;
	int r;

	*exposed = false;
	if (geteuid() != 0)
		return 0;
	if (stat(root->directory ? root->directory : "/", &top) < 0)
		return last_error();
	r = layers_find(&root->layers, "", path, &location);
	*exposed = location.exposed || !is_protected(&top, 0, true);
	return r == -ENOENT || r == -ENOTDIR ? 0 : r;
}

int root_make_directory(const struct root *root, const char *path, char **host)
{
	_cleanup_free_ char *parent = NULL;
	_cleanup_free_ char *above = NULL;
	_cleanup_free_ char *made = NULL;
	int r = root_resolve(root, path, host);

	if (r != -ENOENT)
		return r;
	parent = path_directory(path);
	r = parent ? root_make_directory(root, parent, &above) : -ENOMEM;
	if (r < 0)
		return r;
	made = path_join(above, path_name(path));
	if (!made)
		return -ENOMEM;
	if (mkdir(made, 0755) == 0 ? chmod(made, 0755) < 0 : errno != EEXIST)
		return last_error();
	return root_resolve(root, path, host);
}

const char *root_inside(const struct root *root, const char *host)
{
	const char *inside = root->directory ? host + strlen(root->directory) : host;

	return inside[0] ? inside : "/";
}

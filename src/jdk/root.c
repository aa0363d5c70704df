#include "jdk/root.h"

#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"

int root_open(const struct context *ctx, const char *directory, struct root *root)
{
	_cleanup_free_ char *real = realpath(directory ? directory : "/", NULL);
	int r;

	if (!real)
		return log_errno(ctx, last_error(), directory ? directory : "/");
	if (streq(real, "/"))
		return 0;
	r = jdk_files_open(ctx, &(struct jdk_place){ .home = real, .root = real }, &root->files);
	root->directory = root->files.home;
	return r;
}

void root_close(struct root *root)
{
	jdk_files_close(&root->files);
	root->directory = NULL;
}

int root_resolve(const struct root *root, const char *path, char **host)
{
	struct location location = { 0 };
	int r;

	if (!root->directory) {
		*host = realpath(path, NULL);
		return *host ? 0 : last_error();
	}
	r = jdk_files_find(&root->files, path, &location);
	*host = location.path;
	return r;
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

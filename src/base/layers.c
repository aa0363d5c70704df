#include "base/layers.h"

#include <limits.h>
#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

enum {
	MAX_LINKS = 40
};

/* A path that has been followed through the layers. */
struct path_walk {
	struct buffer path; /* within a layer; empty for its root */
	uint64_t layers;    /* a bit for each that has it */
	mode_t mode;
	const struct file_tree *tree; /* over the layers, or NULL */
	const char *target;           /* of a link in that */
	bool exposed; /* someone other than root can change where the walk so far leads */
};

static void walk_release(struct path_walk *walk)
{
	buffer_release(&walk->path);
}

static char *host_path(const struct strings *layers, const struct path_walk *walk)
{
	return text_format("%s%s", layers->items[__builtin_ctzll(walk->layers)],
			   buffer_text(&walk->path));
}

/* The first layer that has the name decides what it is, and directories merge. */
static int step(const struct strings *layers, struct path_walk *walk, struct span name)
{
	uint64_t found = 0;
	int error = -ENOENT;
	const struct tree_node *node;

	buffer_append_byte(&walk->path, '/');
	buffer_append(&walk->path, name);
	node = file_tree_find(walk->tree, buffer_span(&walk->path));
	walk->target = node && node->kind == NODE_LINK ? node->content : NULL;
	for (size_t i = 0; (!node || node->kind == NODE_DIRECTORY) && i < layers->count; i++) {
		_cleanup_free_ char *path = NULL;
		struct stat status;

		if (!(walk->layers >> i & 1) || streq(layers->items[i], TREE_ROOT))
			continue;
		path = text_format("%s%s", layers->items[i], buffer_text(&walk->path));
		if (!path || walk->path.failed)
			return -ENOMEM;
		if (lstat(path, &status) < 0) {
			error = errno == ENOENT ? error : last_error();
			continue;
		}
		if (found == 0)
			walk->mode = status.st_mode;
		walk->exposed |= !is_protected(&status, 0, true);
		if (found == 0 || (S_ISDIR(walk->mode) && S_ISDIR(status.st_mode)))
			found |= UINT64_C(1) << i;
	}
	if (!found && node && node->kind != NODE_GONE) {
		walk->mode = walk->target ? S_IFLNK : node->kind == NODE_FILE ? S_IFREG : S_IFDIR;
		found = 1;
	}
	walk->layers = found;
	return walk->path.failed ? -ENOMEM : found ? 0 : error;
}

static void drop_last(struct buffer *path)
{
	const char *text = buffer_text(path);

	if (path->size > 0)
		buffer_truncate(path, (size_t)(path_name(text) - text) - 1);
}

/* Walks PATH up to a link or a "..". If it meets one, *NEXT is the path to try instead. */
static int walk_once(const struct strings *layers, const char *path, struct path_walk *walk,
		     char **next, unsigned *links)
{
	char target[PATH_MAX] = "";

	buffer_truncate(&walk->path, 0);
	walk->layers = UINT64_MAX;
	walk->mode = S_IFDIR;
	for (struct span rest = span_of(path); rest.size > 0;) {
		struct span name = span_split(&rest, '/');

		if (name.size == 0 || span_is(name, "."))
			continue;
		if (!span_is(name, "..")) {
			_cleanup_free_ char *link = NULL;
			int r = step(layers, walk, name);

			if (r < 0)
				return r;
			if (!S_ISLNK(walk->mode))
				continue;
			link = host_path(layers, walk);
			if (!link || ++*links > MAX_LINKS)
				return link ? -ELOOP : -ENOMEM;
			if (walk->target)
				snprintf(target, sizeof(target), "%s", walk->target);
			else if (readlink(link, target, sizeof(target) - 1) < 0)
				return last_error();
		}
		drop_last(&walk->path);
		*next = text_format("%s/%s/%.*s", *target == '/' ? "" : buffer_text(&walk->path),
				    target, SPAN_ARGS(rest));
		return *next ? 0 : -ENOMEM;
	}
	return 0;
}

static int resolve(const struct strings *layers, const char *directory, const char *name,
		   struct path_walk *walk)
{
	char *next = text_format("%s/%s", directory, name);
	unsigned links = 0;
	int r = next ? 0 : -ENOMEM;

	while (next) {
		_cleanup_free_ char *path = TAKE_PTR(next);

		r = walk_once(layers, path, walk, &next, &links);
	}
	return r;
}

int layers_find_under(const struct strings *layers, const struct file_tree *tree,
		      const char *directory, const char *name, struct location *location)
{
	_cleanup_(walk_release) struct path_walk walk = { .tree = tree };
	int r = resolve(layers, directory, name, &walk);

	location->exposed =
		walk.exposed || (S_ISDIR(walk.mode) && (walk.mode & (S_IWGRP | S_IWOTH)));
	if (r < 0)
		return r;
	*location = (struct location){
		.path = host_path(layers, &walk),
		.is_directory = S_ISDIR(walk.mode),
		.exposed = location->exposed,
		.outside = !path_within(buffer_text(&walk.path), directory),
	};
	return location->path ? 0 : -ENOMEM;
}

int layers_find(const struct strings *layers, const char *directory, const char *name,
		struct location *location)
{
	return layers_find_under(layers, NULL, directory, name, location);
}

int layers_list(const struct strings *layers, const char *directory, const char *name,
		struct strings *names)
{
	_cleanup_(walk_release) struct path_walk walk = { 0 };
	int r = resolve(layers, directory, name, &walk);

	walk.layers &= (UINT64_C(1) << layers->count) - 1;
	for (; r >= 0 && walk.layers != 0; walk.layers &= walk.layers - 1) {
		_cleanup_free_ char *path = host_path(layers, &walk);

		r = path ? directory_list(path, names) : -ENOMEM;
	}
	return r;
}

int layers_add(const struct context *ctx, struct strings *layers, const char *directory)
{
	_cleanup_free_ char *real = realpath(directory, NULL);

	if (!real || !is_directory(real))
		return log_errno(ctx, real ? -ENOTDIR : last_error(), directory);
	return strings_add(layers, streq(real, "/") ? "" : real);
}

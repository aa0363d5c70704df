#include "jdk/files.h"

#include <limits.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

enum {
	MAX_LINKS = 40
};

/* A path that has been followed through the layers. */
struct walk {
	struct buffer path; /* within a layer; empty for its root */
	uint64_t layers;    /* a bit for each that has it */
	mode_t mode;
	bool exposed; /* someone other than root can change where the walk so far leads */
};

static void walk_release(struct walk *walk)
{
	buffer_release(&walk->path);
}

static char *host_path(const struct strings *layers, const struct walk *walk)
{
	return text_format("%s%s", layers->items[__builtin_ctzll(walk->layers)],
			   buffer_text(&walk->path));
}

/* The first layer that has the name decides what it is, and directories merge. */
static int step(const struct strings *layers, struct walk *walk, struct span name)
{
	uint64_t found = 0;
	int error = -ENOENT;

	buffer_printf(&walk->path, "/%.*s", SPAN_ARGS(name));
	for (size_t i = 0; i < layers->count; i++) {
		_cleanup_free_ char *path = NULL;
		struct stat status;

		if (!(walk->layers >> i & 1))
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
	walk->layers = found;
	return found ? 0 : error;
}

static void drop_last(struct buffer *path)
{
	const char *text = buffer_text(path);

	if (path->size > 0)
		buffer_truncate(path, (size_t)(path_name(text) - text) - 1);
}

/* Walks PATH up to a link or a "..". If it meets one, *NEXT is the path to try instead. */
static int walk_once(const struct strings *layers, const char *path, struct walk *walk, char **next,
		     unsigned *links)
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
			if (readlink(link, target, sizeof(target) - 1) < 0)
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
		   struct walk *walk)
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

static bool is_within(const char *path, const char *directory)
{
	return starts_with(path, directory) &&
	       (path[strlen(directory)] == '/' || path[strlen(directory)] == '\0');
}

int jdk_files_find(const struct jdk_files *files, const char *name, struct location *location)
{
	_cleanup_(walk_release) struct walk walk = { 0 };
	int r = resolve(&files->layers, files->inside, name, &walk);

	location->exposed =
		walk.exposed || (S_ISDIR(walk.mode) && (walk.mode & (S_IWGRP | S_IWOTH)));
	if (r < 0)
		return r;
	*location = (struct location){
		.path = host_path(&files->layers, &walk),
		.is_directory = S_ISDIR(walk.mode),
		.exposed = location->exposed,
		.outside = !is_within(buffer_text(&walk.path), files->inside),
	};
	return location->path ? 0 : -ENOMEM;
}

int jdk_files_list(const struct jdk_files *files, const char *name, struct strings *names)
{
	_cleanup_(walk_release) struct walk walk = { 0 };
	int r = resolve(&files->layers, files->inside, name, &walk);

	walk.layers &= (UINT64_C(1) << files->layers.count) - 1;
	for (; r >= 0 && walk.layers != 0; walk.layers &= walk.layers - 1) {
		_cleanup_free_ char *path = host_path(&files->layers, &walk);

		r = path ? directory_list(path, names) : -ENOMEM;
	}
	return r;
}

static int add_layer(const struct context *ctx, struct strings *layers, const char *directory)
{
	_cleanup_free_ char *real = realpath(directory, NULL);

	if (!real || !is_directory(real))
		return log_errno(ctx, real ? -ENOTDIR : last_error(), directory);
	return strings_add(layers, streq(real, "/") ? "" : real);
}

/*
 * If the absolute path HOME enters LAYER, follows the rest of it inside, since a link there must
 * not lead to the host's own JDK. Returns 1 and sets *REAL, or 0.
 */
static int enter_layer(const char *home, char *layer, char **real)
{
	const struct strings alone = { &layer, 1, 0 };

	for (size_t length = 1; length <= strlen(home); length++) {
		_cleanup_(walk_release) struct walk walk = { 0 };
		_cleanup_free_ char *prefix = NULL;
		_cleanup_free_ char *reached = NULL;
		int r;

		if (home[length] != '/' && home[length] != '\0')
			continue;
		prefix = strndup(home, length);
		reached = prefix ? realpath(prefix, NULL) : NULL;
		if (!reached)
			return last_error();
		if (!is_within(reached, layer))
			continue;

		r = resolve(&alone, reached + strlen(layer), home + length, &walk);
		if (r < 0)
			return r;
		*real = host_path(&alone, &walk);
		return *real ? 1 : -ENOMEM;
	}
	return 0;
}

/* For a JDK whose own tree was not named: the longest end of its path that another tree has. */
static const char *guess_inside(const char *home, const struct strings *layers)
{
	for (const char *end = home; end; end = strchr(end + 1, '/')) {
		_cleanup_(walk_release) struct walk walk = { 0 };

		if (resolve(layers, end, "", &walk) >= 0 && S_ISDIR(walk.mode))
			return end;
	}
	return NULL;
}

static int place_home(const struct context *ctx, const struct jdk_place *place,
		      const struct strings *layers, struct jdk_files *files)
{
	/* It must not begin with two slashes, which musl's realpath() keeps. */
	_cleanup_free_ char *current = place->home[0] == '/' ? strdup("/") : getcwd(NULL, 0);
	_cleanup_free_ char *home =
		current ? path_join(current, place->home + strspn(place->home, "/")) : NULL;

	if (!home || !*place->home)
		return log_errno(ctx, home ? -ENOENT : last_error(), place->home);

	for (size_t i = 0; i < layers->count; i++) {
		int r = enter_layer(home, layers->items[i], &files->home);

		if (r < 0)
			return log_errno(ctx, r, place->home);
		if (r > 0) {
			files->inside = files->home + strlen(layers->items[i]);
			return 0;
		}
	}

	if (!place->trees || place->trees->count == 0)
		return log_error(ctx, -EINVAL, "%s: not under the root %s", place->home,
				 place->root);
	files->home = realpath(home, NULL);
	if (!files->home)
		return log_errno(ctx, last_error(), place->home);
	files->inside = guess_inside(files->home, layers);
	if (!files->inside)
		return log_error(
			ctx, -EINVAL,
			"%s: cannot tell where it will be installed; name its own staging root with --tree",
			place->home);
	return 0;
}

int jdk_files_open(const struct context *ctx, const struct jdk_place *place,
		   struct jdk_files *files)
{
	_cleanup_strings_ struct strings layers = { 0 };
	size_t tree_count = place->trees ? place->trees->count : 0;
	int r = 0;

	if (tree_count >= JDK_MAX_TREES)
		return log_error(ctx, -E2BIG, "too many trees: the limit is %d", JDK_MAX_TREES - 1);
	for (size_t i = 0; r >= 0 && i < tree_count; i++)
		r = add_layer(ctx, &layers, place->trees->items[i]);
	if (r >= 0 && (place->root || tree_count == 0))
		r = add_layer(ctx, &layers, place->root ? place->root : "/");
	if (r >= 0)
		r = place_home(ctx, place, &layers, files);
	if (r < 0)
		return r;

	r = strings_take(&files->layers,
			 strndup(files->home, (size_t)(files->inside - files->home)));
	for (size_t i = 0; r >= 0 && i < layers.count; i++)
		if (!strings_contain(&files->layers, layers.items[i]))
			r = strings_add(&files->layers, layers.items[i]);
	return r;
}

void jdk_files_close(struct jdk_files *files)
{
	free(files->home);
	strings_release(&files->layers);
	*files = (struct jdk_files){ 0 };
}

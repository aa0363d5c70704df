#include "jdk/files.h"

#include "base/path.h"

/*
 * If the absolute path HOME enters LAYER, follows the rest of it inside, since a link there must
 * not lead to the host's own JDK. Otherwise LOCATION stays empty.
 */
static int enter_layer(const char *home, char *layer, struct location *location)
{
	const struct strings alone = { &layer, 1, 0 };

	for (size_t length = 1; length <= strlen(home); length++) {
		_cleanup_free_ char *prefix = NULL;
		_cleanup_free_ char *reached = NULL;

		if (home[length] != '/' && home[length] != '\0')
			continue;
		prefix = strndup(home, length);
		reached = prefix ? realpath(prefix, NULL) : NULL;
		if (!reached)
			return last_error();
		if (path_within(reached, layer))
			return layers_find(&alone, reached + strlen(layer), home + length,
					   location);
	}
	return 0;
}

/* For a JDK whose own tree was not named: the longest end of its path that another tree has. */
static const char *guess_inside(const char *home, const struct strings *layers)
{
	for (const char *end = home; end; end = strchr(end + 1, '/')) {
		_cleanup_location_ struct location found = { 0 };

		if (layers_find(layers, end, "", &found) >= 0 && found.is_directory)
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
		struct location found = { 0 };
		int r = enter_layer(home, layers->items[i], &found);

		if (r < 0)
			return log_errno(ctx, r, place->home);
		if (found.path) {
			files->home = found.path;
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
		r = layers_add(ctx, &layers, place->trees->items[i]);
	if (r < 0)
		return r;
	if (place->root || tree_count == 0)
		r = layers_add(ctx, &layers, place->root ? place->root : "/");
	if (r < 0)
		return r;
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

int jdk_files_find(const struct jdk_files *files, const char *name, struct location *location)
{
	return layers_find(&files->layers, files->inside, name, location);
}

int jdk_files_list(const struct jdk_files *files, const char *name, struct strings *names)
{
	return layers_list(&files->layers, files->inside, name, names);
}

int jdk_files_map(const struct jdk_files *files, const char *name, struct mapping *file)
{
	_cleanup_location_ struct location location = { 0 };
	int r = jdk_files_find(files, name, &location);

	return r < 0 ? r : mapping_open(location.path, file);
}

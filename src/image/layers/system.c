#include "image/layers/system.h"

#include <limits.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

enum {
	MAX_STEPS = 100 /* through links and down directories */
};

static const struct {
	const char *name;
	mode_t mode;
	const char *text;
} skeleton[] = {
	{ "dev", S_IFDIR | 0755, NULL },
	{ "etc", S_IFDIR | 0755, NULL },
	{ "etc/group", S_IFREG | 0644, "root:x:0:\napp:x:" USER_TEXT ":\n" },
	{ "etc/hosts", S_IFREG | 0644, "127.0.0.1 localhost\n::1 localhost\n" },
	{ "etc/nsswitch.conf", S_IFREG | 0644, "passwd: files\ngroup: files\nhosts: files dns\n" },
	{ "etc/passwd", S_IFREG | 0644,
	  "root:x:0:0::/:/sbin/nologin\napp:x:" USER_TEXT ":" USER_TEXT "::" USER_HOME
	  ":/sbin/nologin\n" },
	{ "home", S_IFDIR | 0755, NULL },
	{ &USER_HOME[1], S_IFDIR | 0700, NULL },
	{ "proc", S_IFDIR | 0755, NULL },
	{ "sys", S_IFDIR | 0755, NULL },
	{ "tmp", S_IFDIR | S_ISVTX | 0777, NULL },
	{ "var", S_IFDIR | 0755, NULL },
	{ "var/tmp", S_IFDIR | S_ISVTX | 0777, NULL },
};

static int add_made(struct layer *layer, struct span name, mode_t mode, const char *text)
{
	_cleanup_free_ char *copy = span_dup(name);

	return layer_add(layer, (struct layer_entry){ copy, NULL, mode, text });
}

int system_add_skeleton(struct layer *layer, const char *prefix)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(skeleton); i++)
		r = add_made(layer, span_of(skeleton[i].name), skeleton[i].mode, skeleton[i].text);
	for (size_t end = 1; r >= 0 && end <= strlen(prefix); end++)
		if (!prefix[end] || prefix[end] == '/')
			r = add_made(layer, span_slice(span_of(prefix), 0, end), S_IFDIR | 0755,
				     NULL);
	return r;
}

struct host_walk {
	const struct context *ctx;
	struct layer *layer;
	const struct strings *excluded;
};

static int follow(const struct host_walk *walk, const char *directory, const char *rest,
		  unsigned steps);

static int follow_link(const struct host_walk *walk, const char *directory, char *path,
		       const char *rest, unsigned steps)
{
	_cleanup_free_ char *way = NULL;
	char target[PATH_MAX] = "";

	if (readlink(path, target, sizeof(target) - 1) < 0)
		return log_errno(walk->ctx, last_error(), path);
	way = path_join(target, rest);
	if (!way || layer_add(walk->layer, (struct layer_entry){ path + 1, .path = path }) < 0)
		return -ENOMEM;
	return follow(walk, *target == '/' ? "" : directory, way, steps + 1);
}

static int follow_all(const struct host_walk *walk, const char *directory, unsigned steps)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(directory, &names);

	if (r < 0)
		return log_errno(walk->ctx, r, directory);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = follow(walk, directory, names.items[i], steps + 1);
	return r;
}

/* Goes the way REST from DIRECTORY, which has no links, and is empty for the root. */
static int follow(const struct host_walk *walk, const char *directory, const char *rest,
		  unsigned steps)
{
	size_t length = strcspn(rest += strspn(rest, "/"), "/");
	struct span part = span_slice(span_of(rest), 0, length);
	_cleanup_free_ char *path = NULL;
	struct stat status;

	if (steps > MAX_STEPS)
		return log_errno(walk->ctx, -ELOOP, directory);
	if (streq(rest, &DIRECTORY_ALONE[1]))
		return 0;
	if (length == 0)
		return follow_all(walk, directory, steps);
	if (span_is(part, ".") || span_is(part, "..")) {
		path = strndup(directory, length == 1 || !*directory
						  ? strlen(directory)
						  : (size_t)(path_name(directory) - directory - 1));
		return path ? follow(walk, path, rest + length, steps) : -ENOMEM;
	}
	path = text_format("%s/%.*s", directory, SPAN_ARGS(part));
	if (!path)
		return -ENOMEM;
	/* What is not everyone's on this machine stays here. */
	if (lstat(path, &status) < 0 || strings_contain(walk->excluded, path) ||
	    !(status.st_mode & S_IROTH))
		return 0;
	if (S_ISLNK(status.st_mode))
		return follow_link(walk, directory, path, rest + length, steps);
	if (S_ISREG(status.st_mode))
		return layer_add(walk->layer, (struct layer_entry){ path + 1, .path = path });
	if (!S_ISDIR(status.st_mode))
		return 0;
	return add_made(walk->layer, span_of(path + 1), S_IFDIR | 0755, NULL) < 0
		       ? -ENOMEM
		       : follow(walk, path, rest + length, steps);
}

int system_add(const struct context *ctx, struct layer *layer, const char *path,
	       const struct strings *excluded)
{
	return follow(&(struct host_walk){ ctx, layer, excluded }, "", path, 0);
}

int system_add_link(const struct context *ctx, struct layer *layer, const char *path,
		    const char *prefix, const char *place)
{
	_cleanup_free_ char *target = text_format("/%s/%s", prefix, place);
	const char *name = path + 1;
	mode_t directory = S_IFDIR | (path_within(path, USER_HOME) ? 0700 : 0755);
	int r = target ? 0 : -ENOMEM;

	for (size_t end = 1; r >= 0 && end <= strlen(name); end++) {
		struct span part = span_slice(span_of(name), 0, end);
		struct layer_entry *known;

		if (name[end] && name[end] != '/')
			continue;
		known = layer_find(layer, part);
		/* What the user has named takes the place of this machine's file. */
		if (known && known->path && !name[end] && !is_directory(known->path))
			return layer_make_link(layer, known, target);
		/* Two ways may lead to one file. */
		if (known && S_ISLNK(known->mode) && known->text && streq(known->text, target) &&
		    !name[end])
			return 0;
		/* Such a link is this machine's own, as /bin often is. */
		if (known && known->path && name[end] && is_directory(known->path)) {
			_cleanup_free_ char *real = realpath(known->path, NULL);
			_cleanup_free_ char *way = real ? path_join(real, name + end + 1) : NULL;

			return way ? system_add_link(ctx, layer, way, prefix, place) : -ENOMEM;
		}
		if (known && (!name[end] || !S_ISDIR(known->mode) || span_is(part, prefix)))
			return log_error(
				ctx, -EEXIST,
				"--add: the place %s is not free, since the image has a /%s of its own",
				path, known->name);
		r = add_made(layer, part, name[end] ? directory : S_IFLNK | 0777,
			     name[end] ? NULL : target);
	}
	return r;
}

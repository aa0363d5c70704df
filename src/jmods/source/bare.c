/* Modules of a JDK that has no record: its image, and its files shared out by a table. */
#include <limits.h>
#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "jmods/source/source.h"

enum {
	MAX_DEPTH = 8,
	MAX_FILES = 100000,
};

/* Where on the host the directories are that are known to be the JDK's own. */
struct territory {
	const char *origin; /* the real home, if the JDK is a tree of links to another */
	const char *parent; /* the directory that is being listed, or NULL */
};

/* Gives -EXDEV for the directory PATH, which holds NAMES, if it is the system's and not the JDK's.
 */
static int check_own(const struct install *install, const struct territory *own, const char *path,
		     const struct location *location, const struct strings *names)
{
	if (!location->outside || path_within(location->path, own->origin) ||
	    (own->parent && path_within(location->path, own->parent)))
		return 0;
	for (size_t i = 0; i < names->count; i++) {
		_cleanup_free_ char *child = path_join(path, names->items[i]);

		if (!child || rules_match(&install->rules, RULE_LANDMARK, child))
			return child ? 0 : -ENOMEM;
	}
	return -EXDEV;
}

static const char *why_left_out(int error)
{
	if (error == -EXDEV)
		return "a link to a directory that is not the JDK's own";
	return error == -ENOENT ? "a link that leads nowhere" : error_text(error);
}

static int collect(struct source *source, struct territory own, const char *path, unsigned depth)
{
	const struct install *install = source->install;
	_cleanup_location_ struct location location = { 0 };
	_cleanup_strings_ struct strings names = { 0 };
	int r;

	if (rules_match(&install->rules, RULE_UNOWNED, path))
		return 0;
	r = jdk_files_find(&install->files, path, &location);
	if (r >= 0 && !location.is_directory)
		return strings_add(&source->files, path);
	if (r >= 0)
		r = depth < MAX_DEPTH ? jdk_files_list(&install->files, path, &names) : -ELOOP;
	if (r >= 0)
		r = check_own(install, &own, path, &location, &names);
	if (r < 0 && r != -ENOMEM) {
		if (depth > 0 || r != -ENOENT)
			log_warning(install->ctx, "%s/%s: %s; left out", install->files.home, path,
				    why_left_out(r));
		return 0;
	}

	own.parent = location.path;
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *child = path_join(path, names.items[i]);

		if (source->files.count > MAX_FILES)
			return log_error(install->ctx, -E2BIG, "%s: over the limit of %d files",
					 install->files.home, MAX_FILES);
		r = child ? collect(source, own, child, depth + 1) : -ENOMEM;
	}
	return r;
}

int bare_open(struct source *source)
{
	static const char *const sections[] = { "bin", "conf", "include", "legal", "lib", "man" };
	_cleanup_free_ char *lib = path_directory(source->install->image_path);
	_cleanup_free_ char *origin = lib ? path_directory(lib) : NULL;
	struct territory own = { .origin = source->install->files.home };
	int r = origin ? 0 : -ENOMEM;

	if (origin && ends_with(source->install->image_path, "/lib/modules"))
		own.origin = origin;
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(sections); i++)
		r = collect(source, own, sections[i], 0);
	return r;
}

static bool owns(const struct install *install, const char *module, const char *path)
{
	char command[sizeof("bin/") + NAME_MAX];
	const char *owner;

	if (!module_can_hold(module, span_of(path)))
		return false;
	if (starts_with(path, "legal/"))
		return true;
	snprintf(command, sizeof(command), "bin/%.*s", (int)strcspn(path_name(path), "."),
		 path_name(path));
	owner = rules_owner(&install->rules, &install->image,
			    starts_with(path, "man/") ? command : path);
	return streq(owner ? owner : JAVA_BASE, module);
}

int bare_describe(const struct source *source, struct module *module)
{
	int r = module_add_image(module, source->install);

	for (size_t i = 0; r >= 0 && i < source->files.count; i++) {
		const char *path = source->files.items[i];

		if (owns(source->install, module->name, path) &&
		    !module_add_file(module, source->install, span_of(path)))
			return -ENOMEM;
	}
	return MIN(r, 0);
}

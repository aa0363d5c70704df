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

static int collect(struct source *source, const char *path, unsigned depth)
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
	if (r < 0 && r != -ENOMEM) {
		if (depth > 0 || r != -ENOENT)
			log_warning(install->ctx, "%s/%s: %s; left out", install->files.home, path,
				    r == -ENOENT ? "a link that leads nowhere" : error_text(r));
		return 0;
	}

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *child = path_join(path, names.items[i]);

		if (source->files.count > MAX_FILES)
			return log_error(install->ctx, -E2BIG, "%s: over the limit of %d files",
					 install->files.home, MAX_FILES);
		r = child ? collect(source, child, depth + 1) : -ENOMEM;
	}
	return r;
}

int bare_open(struct source *source)
{
	static const char *const sections[] = { "bin", "conf", "include", "legal", "lib", "man" };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(sections); i++)
		r = collect(source, sections[i], 0);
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

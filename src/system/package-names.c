#include "system/package-names.h"

#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "java/nested.h"
#include "system/installed.h"
#include "system/owner.h"

enum {
	/* A package may list a file by its name, by its target's, or without the merged /usr. */
	SPELLINGS = 3,
	RPM_BATCH = 200,
};

static struct span outermost(const char *file)
{
	const char *mark = strstr(file, NESTED_MARK);

	return span_slice(span_of(file), 0, mark ? (size_t)(mark - file) : strlen(file));
}

/* A file that is outside the root gets paths that no package has. */
static int add_spellings(const struct root *root, const char *file, struct strings *paths)
{
	_cleanup_free_ char *target = NULL;
	const char *path = root->directory ? path_within(file, root->directory) : file;

	if (!path || !*path)
		path = "//";
	else if (root_resolve(root, path, &target) == -ENOMEM)
		return -ENOMEM;
	if (strings_add(paths, path) < 0 ||
	    strings_add(paths, target ? root_inside(root, target) : path) < 0)
		return -ENOMEM;
	return strings_add(paths, starts_with(path, "/usr/lib") ? path + strlen("/usr") : path);
}

static int ask_rpm(const struct context *ctx, const struct root *root, const char *database,
		   char *const *paths, size_t count, struct owner *owners)
{
	_cleanup_buffer_ struct buffer output = { 0 };
	/* rpm lists every file of the packages that own some of PATHS, and complains of the others.
	 */
	int r = rpm_query(ctx, root, database, "-qf", "[%{=NAME}\\t%{FILENAMES}\\n]",
			  &(struct strings){ (char **)paths, count, 0 }, &output);
	struct span rest = buffer_span(&output);

	if (r < 0)
		return r;
	while (rest.size > 0) {
		struct span path = span_split(&rest, '\n');
		struct span package = span_split(&path, '\t');

		for (size_t i = 0; i < count; i++)
			if (!*owners[i].package && span_is(path, paths[i]))
				snprintf(owners[i].package, sizeof(owners[i].package), "%.*s",
					 SPAN_ARGS(package));
	}
	return 0;
}

static int find_owners(const struct context *ctx, const struct root *root,
		       const struct strings *paths, struct owner *owners)
{
	const char *database;
	int r = owners_find(root, (const char *const *)paths->items, paths->count, owners);

	if (r < 0 || owners_rpm_database(root, &database) < 0)
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && database && i < paths->count; i += RPM_BATCH)
		r = ask_rpm(ctx, root, database, paths->items + i, MIN(RPM_BATCH, paths->count - i),
			    owners + i);
	return r;
}

static int note_name(struct package_names *names, struct span file, const char *package)
{
	char *name = table_intern(&names->by_file, file, sizeof(((struct owner *)NULL)->package));

	if (name && !*name)
		memcpy(name, package, MIN(strcspn(package, ":"), NAME_MAX));
	return name ? 0 : -ENOMEM;
}

int package_names_add(struct package_names *names, const char *file, const char *package)
{
	return note_name(names, outermost(file), package);
}

int package_names_find(const struct context *ctx, const struct root *root,
		       const struct packages *known, const struct strings *files,
		       struct package_names *names)
{
	_cleanup_strings_ struct strings outer = { 0 };
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_free_ struct owner *owners = NULL;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < files->count; i++) {
		_cleanup_free_ char *file = span_dup(outermost(files->items[i]));
		const struct package *owner = known ? packages_owner(known, file) : NULL;

		r = owner ? note_name(names, span_of(file), owner->name)
			  : strings_take(&outer, TAKE_PTR(file));
	}
	strings_sort(&outer);
	for (size_t i = 0; r >= 0 && i < outer.count; i++)
		r = add_spellings(root, outer.items[i], &paths);
	if (r < 0 || paths.count == 0)
		return r;
	owners = calloc(paths.count, sizeof(*owners));
	r = owners ? find_owners(ctx, root, &paths, owners) : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = note_name(names, span_of(outer.items[i / SPELLINGS]), owners[i].package);
	return r;
}

const char *package_name_of(const struct package_names *names, const char *file)
{
	const char *name = table_get(&names->by_file, outermost(file));

	return name && *name ? name : NULL;
}

void package_names_release(struct package_names *names)
{
	table_destroy(&names->by_file, free);
}

#include "cli/classdb-commands.h"

#include "base/path.h"
#include "classdb/query/places.h"
#include "classdb/read/stale.h"
#include "java/command.h"

const struct command *const classdb_commands[] = {
	&index_command,     &find_command,
	&list_command,      &conflicts_command,
	&classpath_command, &depends_command,
	&linkcheck_command, &addlibs_command,
	&dbtool_command,    NULL,
};

static int system_places_under(const struct root *root, struct strings *places)
{
	_cleanup_strings_ struct strings inside = { 0 };
	_cleanup_free_ char *file = NULL;

	if (root_resolve(root, SYSTEM_PATH_FILE, &file) == -ENOMEM ||
	    listing_system_places(file ? file : "", &inside) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < inside.count; i++) {
		_cleanup_free_ char *host = NULL;

		if (root_resolve(root, inside.items[i], &host) == -ENOMEM ||
		    (host && place_has_database(host) && strings_add(places, host) < 0))
			return -ENOMEM;
	}
	return 0;
}

/* An absolute place is looked for inside the root first. */
static int move_under(const struct root *root, struct strings *places)
{
	for (size_t i = 0; i < places->count; i++) {
		char *host = NULL;

		if (places->items[i][0] == '/' &&
		    root_resolve(root, places->items[i], &host) == -ENOMEM)
			return -ENOMEM;
		if (host) {
			free(places->items[i]);
			places->items[i] = host;
		}
	}
	return 0;
}

static int list_places(const struct invocation *call, struct strings *places)
{
	_cleanup_(root_close) struct root root = { 0 };
	_cleanup_free_ char *expanded = NULL;
	const char *text = flag_value(call, "path");
	int r = root_open(call->ctx, flag_value(call, "root"), &root);

	if (r < 0)
		return r;
	if (root.directory && !text)
		return system_places_under(&root, places);
	if (text && class_path_expand(text, &expanded) < 0)
		return -ENOMEM;
	r = listing_places(expanded, places);
	return r < 0 || !root.directory ? r : move_under(&root, places);
}

int add_search_path(const struct invocation *call, struct search_path *path)
{
	_cleanup_strings_ struct strings places = { 0 };
	int r = list_places(call, &places);

	return r < 0 ? r : places_add(call->ctx, path, &places);
}

bool path_is_default(const struct invocation *call)
{
	const char *variable = getenv("JVMDB_PATH");

	return !flag_set(call, "path") &&
	       (flag_set(call, "root") || flag_set(call, "repo") || !variable || !*variable);
}

int need_search_path(const struct invocation *call, const struct search_path *path)
{
	if (path->count > 0)
		return 0;
	return log_error(call->ctx, -ENOENT,
			 "no class database on the path; run 'jvmdb index', or pass --path");
}

int open_search_path(const struct invocation *call, struct search_path *path)
{
	int r = add_search_path(call, path);

	return r < 0 ? r : need_search_path(call, path);
}

int check_search_path(const struct invocation *call, struct search_path *path)
{
	int r = 0;

	/* That check follows links as the host does. */
	for (size_t i = 0;
	     r >= 0 && !flag_set(call, "root") && !flag_set(call, "repo") && i < path->count; i++)
		r = stale_check_directory(call->ctx, &path->items[i]);
	return r;
}

int open_jdk_modules(const struct invocation *call, const char *flag, struct jdk_modules *modules)
{
	_cleanup_jdk_ struct jdk jdk = { 0 };
	int r = jdk_open(call->ctx, flag_value(call, flag), &jdk);

	return r < 0 ? r : jdk_modules_open(call->ctx, &jdk, modules);
}

/* jvmdb find and jvmdb list */
#include "classdb/query/find.h"

#include "base/path.h"
#include "classdb/query/places.h"
#include "cli/classdb-commands.h"
#include "cli/queried.h"
#include "linkage/package-search.h"

/* The providers of each name that was asked for. */
struct matches {
	ARRAY(struct providers) of_name;
	struct package_names packages;
};

static void matches_release(struct matches *matches)
{
	for (size_t i = 0; i < matches->of_name.count; i++)
		providers_release(&matches->of_name.items[i]);
	free(matches->of_name.items);
	package_names_release(&matches->packages);
}

/* PACKAGES and JSON may be NULL. */
static void print_provider(const struct provider *provider, const struct package_names *packages,
			   struct json *json)
{
	const char *file = provider->file->path;
	const char *package = packages ? package_name_of(packages, file) : NULL;
	bool in_jdk = provider->file->identity.contents & CONTENTS_MODULE;
	const char *kind = in_jdk ? "jdk" : kind_name(provider->kind);

	if (!json) {
		print_row(provider->name, kind, file, packages && !package ? "-" : package, NULL);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "name", provider->name);
	json_string(json, "kind", kind);
	json_string(json, "file", file);
	json_bool(json, "class", provider->kind != KIND_RESOURCE);
	if (in_jdk)
		json_string(json, "module", path_name(file));
	if (packages)
		json_string(json, "package", package);
	json_close(json, '}');
}

static int add_packages(const struct context *ctx, const struct root *root,
			const struct packages *known, struct matches *matches)
{
	_cleanup_strings_ struct strings files = { 0 };

	for (size_t i = 0; i < matches->of_name.count; i++)
		for (size_t j = 0; j < matches->of_name.items[i].count; j++)
			if (strings_add(&files, matches->of_name.items[i].items[j].file->path) < 0)
				return -ENOMEM;
	return package_names_find(ctx, root, known, &files, &matches->packages);
}

/* SYSTEM is NULL for a path on which the first provider wins. */
static int find_one(const struct invocation *call, const struct root *root,
		    struct search_path *path, struct package_search *system, const char *name,
		    enum find_scope scope, struct providers *found)
{
	int r = (flag_set(call, "bytes") ? find_bytes : find_name)(
		call->ctx, root, path, name, system ? FIND_ALL : scope, found);

	if (r >= 0 && system)
		r = package_search_rank(system, found);
	if (r >= 0 && system && scope == FIND_WINNERS)
		find_keep_winners(found);
	if (r < 0)
		providers_release(found);
	return r;
}

/* Returns how many of NAMES were not found. */
static int print_matches(const struct invocation *call, const struct queried *queried,
			 struct search_path *path, const struct strings *names,
			 enum find_scope scope)
{
	_cleanup_(matches_release) struct matches matches = { 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	bool with_packages = flag_set(call, "package");
	const struct root *root = &queried->root;
	_cleanup_(package_search_close) struct package_search search = { 0 };
	struct package_search *system = with_packages && path_is_default(call) ? &search : NULL;
	int missing = 0;
	int r = system ? queried_packages(call->ctx, queried, INSTALLED_JARS, NULL,
					  &search.packages)
		       : 0;

	if (r >= 0 && system)
		r = package_search_open(call->ctx, system, path,
					flag_set(call, "bytes") ? NULL : names);
	if (r >= 0 && (!system || system->packages.owners.count == 0))
		r = need_search_path(call, path);
	if (r < 0)
		return r;
	for (size_t i = 0; r >= 0 && i < names->count; i++) {
		struct providers *found = ARRAY_ADD(&matches.of_name);

		r = found ? find_one(call, root, path, system, names->items[i], scope, found)
			  : -ENOMEM;
		if (r >= 0 && found->count == 0 && call->command == &find_command)
			missing =
				log_error(call->ctx, missing + 1, "%s: not found", names->items[i]);
	}
	r = queried_conclude(call->ctx, queried, r);
	if (r >= 0 && with_packages)
		r = add_packages(call->ctx, root, search.libraries.packages, &matches);

	if (json)
		json_open(json, NULL, '[');
	for (size_t i = 0; i < matches.of_name.count; i++)
		for (size_t j = 0; j < matches.of_name.items[i].count; j++)
			print_provider(&matches.of_name.items[i].items[j],
				       with_packages ? &matches.packages : NULL, json);
	if (json)
		json_close(json, ']');
	return r < 0 ? r : missing;
}

static int add_jdk(const struct invocation *call, struct search_path *path)
{
	_cleanup_jdk_ struct jdk jdk = { 0 };
	int r = jdk_open(call->ctx, flag_value(call, "jdk"), &jdk);

	return r < 0 ? r : places_add_jdk(call->ctx, path, &jdk);
}

static int run_find(const struct invocation *call)
{
	_cleanup_queried_ struct queried queried = { 0 };
	_cleanup_search_path_ struct search_path path = { .nested = true };
	int r = queried_open(call, &queried);

	if (r >= 0 && flag_set(call, "jdk"))
		r = add_jdk(call, &path);
	if (r >= 0)
		r = queried_add_path(call, &queried, &path);
	if (r < 0)
		return r;
	r = print_matches(call, &queried, &path, &call->operands,
			  flag_set(call, "all") ? FIND_ALL : FIND_WINNERS);
	return r > 0 ? EXIT_NO : r;
}

static int run_list(const struct invocation *call)
{
	_cleanup_search_path_ struct search_path path = { .nested = true };
	_cleanup_strings_ struct strings everything = { 0 };
	int r = strings_add(&everything, "*");

	if (r < 0)
		return r;
	r = search_path_add(call->ctx, &path, call->operands.items[0]);
	if (r < 0)
		return r;
	r = search_path_verify(call->ctx, &path);
	return r < 0 ? r
		     : print_matches(call, &(struct queried){ 0 }, &path, &everything, FIND_ALL);
}

const struct command find_command = {
	.name = "find",
	.synopsis = "[--path P] [--all] [--bytes] [--package] [--jdk DIR] NAME...",
	.summary = "Print the libraries that provide classes or resources",
	.details = "NAME is a.b.C, a/b/C, a/b/C.class, a resource's path, or a glob.\n"
		   "Each line is NAME, KIND and FILE, with tabs between. It exits 1 if a name is\n"
		   "not found. P defaults to $JVMDB_PATH, then to the system's directories.",
	.flags = FLAGS(FLAG_PATH,
		       { "all", 0, NULL, "every provider, not only the winner of each kind" },
		       { "bytes", 0, NULL, "each NAME is a class file: find exactly that version" },
		       { "package", 0, NULL, "add a column with the package that owns FILE" },
		       { "jdk", 0, "DIR", "search that JDK's modules first" }, FLAG_SYSTEM_ROOT,
		       FLAG_REPO, FLAG_JSON),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_find,
};

const struct command list_command = {
	.name = "list",
	.synopsis = "DIR|DB",
	.summary = "Print every name in a database, with its providers",
	.flags = FLAGS(FLAG_JSON),
	.min_operands = 1,
	.max_operands = 1,
	.run = run_list,
};

/* jvmdb conflicts */
#include "classdb/query/conflicts.h"

#include "cli/classdb-commands.h"
#include "cli/queried.h"

static void print_file(const struct provider *provider, const struct package_names *packages)
{
	const char *package = packages ? package_name_of(packages, provider->file->path) : NULL;

	print_text(stdout, provider->file->path);
	if (!packages)
		return;
	fputs(" [", stdout);
	print_text(stdout, package ? package : "-");
	putchar(']');
}

/* Here and below, PACKAGES may be NULL. */
static void print_group(const struct conflict *group, size_t count,
			const struct package_names *packages)
{
	print_file(group->winner, packages);
	fputs(" hides ", stdout);
	print_file(group->loser, packages);
	if (group->winner->kind == KIND_RESOURCE)
		printf(" (jar, %zu resource%s)\n", count, count == 1 ? "" : "s");
	else
		printf(" (%s, %zu class%s)\n", kind_name(group->winner->kind), count,
		       count == 1 ? "" : "es");
	for (size_t i = 0; i < count; i++)
		print_row("", group[i].winner->name, NULL);
}

static void print_group_json(struct json *json, const struct conflict *group, size_t count,
			     const struct package_names *packages)
{
	json_open(json, NULL, '{');
	json_string(json, "winner", group->winner->file->path);
	json_string(json, "loser", group->loser->file->path);
	if (packages) {
		json_string(json, "winner_package",
			    package_name_of(packages, group->winner->file->path));
		json_string(json, "loser_package",
			    package_name_of(packages, group->loser->file->path));
	}
	json_string(json, "kind", kind_name(group->winner->kind));
	json_open(json, group->winner->kind == KIND_RESOURCE ? "resources" : "classes", '[');
	for (size_t i = 0; i < count; i++)
		json_string(json, NULL, group[i].winner->name);
	json_close(json, ']');
	json_close(json, '}');
}

/* What is hidden of one package, or of a file that has none. */
struct tally {
	bool is_package;
	size_t count;
	struct strings winners; /* packages, or files */
};

static void drop_tally(void *tally)
{
	strings_release(&((struct tally *)tally)->winners);
	free(tally);
}

static void tallies_release(struct table *tallies)
{
	table_destroy(tallies, drop_tally);
}

static int print_tally(const char *name, struct tally *tally, struct json *json)
{
	_cleanup_buffer_ struct buffer winners = { 0 };
	char count[24];

	strings_sort(&tally->winners);
	if (json) {
		json_open(json, NULL, '{');
		json_string(json, tally->is_package ? "package" : "file", name);
		json_number(json, "hidden", (int64_t)tally->count);
		json_open(json, "by", '[');
		for (size_t i = 0; i < tally->winners.count; i++)
			json_string(json, NULL, tally->winners.items[i]);
		json_close(json, ']');
		json_close(json, '}');
		return 0;
	}
	for (size_t i = 0; i < tally->winners.count; i++)
		buffer_printf(&winners, "%s%s", i > 0 ? ", " : "", tally->winners.items[i]);
	snprintf(count, sizeof(count), "%zu", tally->count);
	print_row(name, count, buffer_text(&winners), NULL);
	return buffer_status(&winners);
}

static const char *owner_or_file(const struct package_names *packages,
				 const struct provider *provider)
{
	const char *package = package_name_of(packages, provider->file->path);

	return package ? package : provider->file->path;
}

static int print_summary(const struct conflicts *conflicts, const struct package_names *packages,
			 struct json *json)
{
	_cleanup_(tallies_release) struct table tallies = { 0 };
	_cleanup_strings_ struct strings names = { 0 };
	int r = 0;

	for (size_t i = 0, count; i < conflicts->count; i += count) {
		const struct conflict *group = &conflicts->items[i];
		const char *name = owner_or_file(packages, group->loser);
		struct tally *tally = table_intern(&tallies, span_of(name), sizeof(*tally));

		count = conflicts_group_size(conflicts, i);
		if (!tally || strings_add(&names, name) < 0 ||
		    strings_add(&tally->winners, owner_or_file(packages, group->winner)) < 0)
			return -ENOMEM;
		tally->is_package = name != group->loser->file->path;
		tally->count += count;
	}
	strings_sort(&names);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = print_tally(names.items[i], table_get(&tallies, span_of(names.items[i])), json);
	return r;
}

static int find_owners(const struct invocation *call, const struct queried *queried,
		       const struct conflicts *conflicts, struct package_names *packages)
{
	_cleanup_(packages_release) struct packages known = { 0 };
	_cleanup_strings_ struct strings files = { 0 };
	int r = queried->root.tree
			? queried_packages(call->ctx, queried, INSTALLED_JARS, NULL, &known)
			: 0;

	for (size_t i = 0; r >= 0 && i < conflicts->count; i += conflicts_group_size(conflicts, i))
		r = strings_add(&files, conflicts->items[i].winner->file->path) < 0
			    ? -ENOMEM
			    : strings_add(&files, conflicts->items[i].loser->file->path);
	return r < 0 ? r
		     : package_names_find(call->ctx, &queried->root, known.root ? &known : NULL,
					  &files, packages);
}

static int run_conflicts(const struct invocation *call)
{
	_cleanup_queried_ struct queried queried = { 0 };
	_cleanup_search_path_ struct search_path path = { .nested = true };
	_cleanup_conflicts_ struct conflicts conflicts = { 0 };
	_cleanup_package_names_ struct package_names names = { 0 };
	bool is_summary = flag_set(call, "summary");
	struct package_names *packages = is_summary || flag_set(call, "packages") ? &names : NULL;
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int r = queried_open(call, &queried);

	if (r >= 0)
		r = queried_add_path(call, &queried, &path);
	if (r >= 0)
		r = need_search_path(call, &path);
	if (r >= 0)
		r = search_path_verify(call->ctx, &path);
	if (r >= 0)
		r = conflicts_find(call->ctx, &path, flag_set(call, "resources"), &conflicts);
	if (r >= 0 && packages)
		r = find_owners(call, &queried, &conflicts, packages);
	if (r < 0)
		return r;

	if (json)
		json_open(json, NULL, '[');
	if (is_summary)
		r = print_summary(&conflicts, packages, json);
	for (size_t i = 0, count; !is_summary && i < conflicts.count; i += count) {
		count = conflicts_group_size(&conflicts, i);
		if (json)
			print_group_json(json, &conflicts.items[i], count, packages);
		else
			print_group(&conflicts.items[i], count, packages);
	}
	if (json)
		json_close(json, ']');
	return r < 0 ? r : conflicts.count > 0 ? EXIT_NO : EXIT_YES;
}

const struct command conflicts_command = {
	.name = "conflicts",
	.synopsis = "[--path P] [--resources] [--packages] [--summary]",
	.summary = "Print the classes whose providers differ, by pair of files",
	.details = "It exits 1 if there are any.",
	.flags = FLAGS(FLAG_PATH,
		       { "resources", 0, NULL, "other files that differ too, such as log4j2.xml" },
		       { "packages", 0, NULL, "name the package that owns each file" },
		       { "summary", 0, NULL, "one line for each package whose classes are hidden" },
		       FLAG_SYSTEM_ROOT, FLAG_REPO, FLAG_JSON),
	.run = run_conflicts,
};

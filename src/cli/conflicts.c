/* jvmdb conflicts */
#include "classdb/query/conflicts.h"

#include "cli/classdb-commands.h"

static void print_group(const struct conflict *group, size_t count)
{
	print_text(stdout, group->winner->file->path);
	fputs(" hides ", stdout);
	print_text(stdout, group->loser->file->path);
	if (group->winner->kind == KIND_RESOURCE)
		printf(" (jar, %zu resource%s)\n", count, count == 1 ? "" : "s");
	else
		printf(" (%s, %zu class%s)\n", kind_name(group->winner->kind), count,
		       count == 1 ? "" : "es");
	for (size_t i = 0; i < count; i++)
		print_row("", group[i].winner->name, NULL);
}

static void print_group_json(struct json *json, const struct conflict *group, size_t count)
{
	json_open(json, NULL, '{');
	json_string(json, "winner", group->winner->file->path);
	json_string(json, "loser", group->loser->file->path);
	json_string(json, "kind", kind_name(group->winner->kind));
	json_open(json, group->winner->kind == KIND_RESOURCE ? "resources" : "classes", '[');
	for (size_t i = 0; i < count; i++)
		json_string(json, NULL, group[i].winner->name);
	json_close(json, ']');
	json_close(json, '}');
}

static int run_conflicts(const struct invocation *call)
{
	_cleanup_search_path_ struct search_path path = { .nested = true };
	_cleanup_conflicts_ struct conflicts conflicts = { 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int r = open_search_path(call, &path);

	if (r < 0)
		return r;
	r = search_path_verify(call->ctx, &path);
	if (r < 0)
		return r;
	r = conflicts_find(call->ctx, &path, flag_set(call, "resources"), &conflicts);
	if (r < 0)
		return r;

	if (json)
		json_open(json, NULL, '[');
	for (size_t i = 0, count; i < conflicts.count; i += count) {
		count = conflicts_group_size(&conflicts, i);
		if (json)
			print_group_json(json, &conflicts.items[i], count);
		else
			print_group(&conflicts.items[i], count);
	}
	if (json)
		json_close(json, ']');
	return conflicts.count > 0 ? EXIT_NO : EXIT_YES;
}

const struct command conflicts_command = {
	.name = "conflicts",
	.synopsis = "[--path P] [--resources]",
	.summary = "Print the classes whose providers differ, by pair of files",
	.details = "It exits 1 if there are any.",
	.flags = FLAGS(FLAG_PATH,
		       { "resources", 0, NULL, "other files that differ too, such as log4j2.xml" },
		       FLAG_JSON),
	.run = run_conflicts,
};

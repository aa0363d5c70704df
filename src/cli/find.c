/* jvmdb find and jvmdb list */
#include "classdb/query/find.h"

#include "cli/classdb-commands.h"

/* Returns how many of NAMES were not found. */
static int print_matches(const struct invocation *call, struct search_path *path,
			 const struct strings *names, enum find_scope scope)
{
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int missing = 0;
	int r = 0;

	if (json)
		json_open(json, NULL, '[');
	for (size_t i = 0; r >= 0 && i < names->count; i++) {
		_cleanup_providers_ struct providers found = { 0 };

		r = (flag_set(call, "bytes") ? find_bytes : find_name)(
			call->ctx, path, names->items[i], scope, &found);
		if (r >= 0)
			print_providers(&found, json);
		if (r >= 0 && found.count == 0 && call->command == &find_command)
			missing =
				log_error(call->ctx, missing + 1, "%s: not found", names->items[i]);
	}
	if (json)
		json_close(json, ']');
	return r < 0 ? r : missing;
}

static int run_find(const struct invocation *call)
{
	_cleanup_search_path_ struct search_path path = { 0 };
	int r = open_search_path(call, &path);

	if (r >= 0)
		r = print_matches(call, &path, &call->operands,
				  flag_set(call, "all") ? FIND_ALL : FIND_WINNERS);
	return r > 0 ? EXIT_NO : r;
}

static int run_list(const struct invocation *call)
{
	_cleanup_search_path_ struct search_path path = { 0 };
	_cleanup_strings_ struct strings everything = { 0 };
	int r = strings_add(&everything, "*");

	if (r < 0)
		return r;
	r = search_path_add(call->ctx, &path, call->operands.items[0]);
	if (r < 0)
		return r;
	r = search_path_verify(call->ctx, &path);
	return r < 0 ? r : print_matches(call, &path, &everything, FIND_ALL);
}

const struct command find_command = {
	.name = "find",
	.synopsis = "[--path P] [--all] [--bytes] NAME...",
	.summary = "Print the libraries that provide classes or resources",
	.details = "NAME is a.b.C, a/b/C, a/b/C.class, a resource's path, or a glob.\n"
		   "Each line is NAME, KIND and FILE, with tabs between. It exits 1 if a name is\n"
		   "not found. P defaults to $JVMDB_PATH, then to the system's directories.",
	.flags = FLAGS(FLAG_PATH,
		       { "all", 0, NULL, "every provider, not only the winner of each kind" },
		       { "bytes", 0, NULL, "each NAME is a class file: find exactly that version" },
		       FLAG_JSON),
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

/* jvmdb index and jvmdb --addlibs */
#include "classdb/write/index.h"

#include "base/path.h"
#include "cli/classdb-commands.h"

static void print_state(struct json *json, const char *database, bool current,
			const struct strings *changes)
{
	json_open(json, NULL, '{');
	json_string(json, "database", database);
	json_bool(json, "current", current);
	json_open(json, "changes", '[');
	for (size_t i = 0; i < changes->count; i++)
		json_string(json, NULL, changes->items[i]);
	json_close(json, ']');
	json_close(json, '}');
}

static unsigned scope_of(const struct invocation *call, const char *recursive, const char *nested)
{
	return (flag_set(call, recursive) ? SCOPE_RECURSIVE : 0U) |
	       (flag_set(call, nested) ? SCOPE_NESTED : 0U);
}

/* Completes REQUEST from the flags and carries it out. JSON is an open array, or NULL. */
static int update(const struct invocation *call, struct index_request request, struct json *json)
{
	_cleanup_strings_ struct strings changes = { 0 };
	bool current = true;
	int r;

	request.added.asked = scope_of(call, "recursive", "nested");
	request.dropped.asked = scope_of(call, "no-recursive", "no-nested");
	if (request.added.asked & request.dropped.asked)
		return usage_error(call, "an option and its --no- form exclude each other");
	request.force = flag_set(call, "force");
	request.strict = flag_set(call, "strict");
	r = flag_set(call, "check") ? index_check(call->ctx, &request, &changes)
				    : index_update(call->ctx, &request, &current);
	if (r < 0)
		return r;

	if (json)
		print_state(json, request.database, current && changes.count == 0, &changes);
	for (size_t i = 0; !json && i < changes.count; i++)
		log_message(call->ctx, LEVEL_ERROR, "%s: stale: %s", request.database,
			    changes.items[i]);
	return changes.count > 0 ? EXIT_NO : EXIT_YES;
}

static int run_index(const struct invocation *call)
{
	const char *output = flag_value(call, "output");
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int worst = EXIT_YES;

	if (output && call->operands.count > 1)
		return usage_error(call, "-o takes one directory");
	if (flag_set(call, "check") && flag_set(call, "force"))
		return usage_error(call, "--check and --force exclude each other");

	if (json)
		json_open(json, NULL, '[');
	/* One directory's trouble must not leave the others stale. */
	for (size_t i = 0; i < call->operands.count; i++) {
		const char *directory = call->operands.items[i];
		_cleanup_free_ char *usual = path_join(directory, CLASSDB_NAME);
		struct index_request request = { output ? output : usual, .directory = directory };
		int r = usual ? update(call, request, json) : -ENOMEM;

		worst = r < 0 || worst < 0 ? MIN(r, worst) : MAX(r, worst);
	}
	if (json)
		json_close(json, ']');
	return worst;
}

static int run_addlibs(const struct invocation *call)
{
	const struct strings files = { call->operands.items + 1, call->operands.count - 1, 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int r;

	if (json)
		json_open(json, NULL, '[');
	r = update(call, (struct index_request){ call->operands.items[0], .files = &files }, json);
	if (json)
		json_close(json, ']');
	return r;
}

#define FLAG_STRICT                                                                   \
	{                                                                             \
		"strict", 0, NULL, "fail on a bad library, and keep the old database" \
	}

const struct command index_command = {
	.name = "index",
	.synopsis =
		"[--check] [--force] [--strict] [--[no-]recursive] [--[no-]nested] [-o DB] DIR...",
	.summary = "Bring each directory's classes.db up to date",
	.flags = FLAGS({ "check", 0, NULL, "write nothing, and exit 1 if a database is stale" },
		       { "force", 0, NULL, "read every library again" }, FLAG_STRICT,
		       { "recursive", 0, NULL, "index the subdirectories too, from now on" },
		       { "no-recursive", 0, NULL, "forget --recursive" },
		       { "nested", 0, NULL,
			 "index the jars and class folders inside jars too, from now on" },
		       { "no-nested", 0, NULL, "forget --nested" },
		       { "output", 'o', "DB", "use DB in place of DIR/classes.db" }, FLAG_JSON),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_index,
};

const struct command addlibs_command = {
	.name = "--addlibs",
	.synopsis = "[--strict] DB FILE...",
	.summary = "Add libraries to a database, and drop those that are gone",
	.flags = FLAGS(FLAG_STRICT, FLAG_JSON),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_addlibs,
};

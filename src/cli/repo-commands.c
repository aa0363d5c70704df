/* jvmdb repo index and merge. Indexing is a helper's, so that no other command loads libarchive. */
#include "cli/repo-commands.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "repo/merge.h"
#include "repo/repository.h"

#define HELPER "jvmdb-repo"

enum {
	MAX_PARTS = 10000
};

/* Adds K and N of --part K/N. */
static int add_part(const struct invocation *call, struct strings *argv)
{
	const char *text = flag_set(call, "part") ? flag_value(call, "part") : "1/1";
	char *slash, *end = NULL;
	unsigned long part = strtoul(text, &slash, 10);
	unsigned long count = *slash == '/' ? strtoul(slash + 1, &end, 10) : 0;

	if (!end || *end || part < 1 || part > count || count > MAX_PARTS)
		return usage_error(
			call, "--part takes K/N, where K is from 1 to N and N is up to %d, not %s",
			MAX_PARTS, text);
	return strings_take(argv, text_format("%lu", part)) < 0
		       ? -ENOMEM
		       : strings_take(argv, text_format("%lu", count));
}

int repo_helper_arguments(const struct invocation *call, const char *letters, const char *database,
			  struct strings *argv)
{
	bool is_verbose = ((const struct reporter *)call->ctx->data)->verbose;
	char *helper = NULL;
	int r = process_installed_path(JVMDB_LIBEXECDIR, HELPER, &helper);

	if (r >= 0)
		r = strings_take(argv, helper);
	if (r >= 0)
		r = strings_take(argv, text_format("%s%s", letters, is_verbose ? "v" : ""));
	if (r >= 0)
		r = add_part(call, argv);
	if (r >= 0)
		r = strings_add(argv, database);
	return r < 0 ? r : strings_add_all(argv, &call->operands);
}

static int run_index(const struct invocation *call)
{
	const char *first = call->operands.items[0], *output = flag_value(call, "output");
	_cleanup_free_ char *database = output ? strdup(output) : path_join(first, REPOSITORY_NAME);
	_cleanup_strings_ struct strings argv = { 0 };
	int r;

	if (!output && access(first, F_OK) < 0)
		return log_errno(call->ctx, last_error(), first);
	if (!output && !is_directory(first))
		return usage_error(call, "%s is not a directory, so -o has to name the database",
				   first);
	r = database ? repo_helper_arguments(call, flag_set(call, "strict") ? "s" : "", database,
					     &argv)
		     : -ENOMEM;
	return r < 0 ? r : log_errno(call->ctx, process_exec(argv.items), argv.items[0]);
}

static int run_merge(const struct invocation *call)
{
	return flag_set(call, "output")
		       ? repo_merge(call->ctx, flag_value(call, "output"), &call->operands)
		       : usage_error(call, "-o has to name the database");
}

static const struct command repo_index_command = {
	.name = "repo index",
	.synopsis = "[-o DB] [--part K/N] [--strict] DIR...",
	.summary = "Keep the class database of a repository's package files current",
	.details =
		"It reads each .deb, .rpm, pacman and apk file under each DIR, which may also be one\n"
		"such file. The queries take the database as --repo, and need no package then.",
	.flags = FLAGS({ "output", 'o', "DB", "by default " REPOSITORY_NAME " in the first DIR" },
		       { "part", 0, "K/N", "only the Kth of N shares of the files, to be merged" },
		       { "strict", 0, NULL, "fail on a bad package" }),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_index,
};

static const struct command repo_merge_command = {
	.name = "repo merge",
	.synopsis = "-o DB PART...",
	.summary = "Make one database of those of a repository's parts",
	.flags = FLAGS({ "output", 'o', "DB", "the database to write" }),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_merge,
};

const struct command *const repo_commands[] = {
	&repo_index_command,
	&repo_merge_command,
	&transition_command,
	NULL,
};

/* Finds the command, runs it, and turns its result into an exit code. */
#include "base/path.h"
#include "base/text.h"
#include "cli/cli.h"

static const struct command *const *const jobs[] = {
	classdb_commands, repo_commands,  jmods_commands,
	cds_commands,     image_commands, system_commands,
};

/* All the jobs' commands in turn, then NULL. */
static const struct command *command_at(size_t index)
{
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++)
		for (const struct command *const *command = jobs[i]; *command; command++)
			if (index-- == 0)
				return *command;
	return NULL;
}

static bool is_one_of(const char *word, struct span choices)
{
	while (choices.size > 0)
		if (span_is(span_split(&choices, '|'), word))
			return true;
	return false;
}

/* How many words of ARGV spell the command's name, or 0. */
static int match_name(const struct command *command, char **argv)
{
	int words = 0;

	for (struct span rest = span_of(command->name); rest.size > 0; words++)
		if (!argv[words] || !is_one_of(argv[words], span_split(&rest, ' ')))
			return 0;
	return words;
}

static bool in_group(const struct command *command, const char *group)
{
	return starts_with(command->name, group) && command->name[strlen(group)] == ' ';
}

static bool is_group(const char *word)
{
	for (size_t i = 0; command_at(i); i++)
		if (in_group(command_at(i), word))
			return true;
	return false;
}

static bool asks_for_help(const char *word)
{
	return word && (streq(word, "--help") || streq(word, "-h") || streq(word, "help"));
}

/* GROUP is "jmods", say, or NULL for every command. */
static void list_commands(FILE *stream, const char *group)
{
	fprintf(stream, "Usage: jvmdb %s%sCOMMAND [ARG...]\n\n", group ? group : "",
		group ? " " : "");
	for (size_t i = 0; command_at(i); i++)
		if (!group || in_group(command_at(i), group))
			help_summary(stream, command_at(i));
	fputs("\n'jvmdb COMMAND --help' tells more, and 'jvmdb --version' the version.\n", stream);
}

static int no_command(const struct context *ctx, char **argv)
{
	const char *group = argv[0] && is_group(argv[0]) ? argv[0] : NULL;
	const char *word = group ? argv[1] : argv[0];

	if (word && streq(word, "--version")) {
		help_version();
		return EXIT_YES;
	}
	if (!word || asks_for_help(word)) {
		list_commands(word ? stdout : stderr, group);
		return word ? EXIT_YES : EXIT_TROUBLE;
	}
	return log_error(ctx, -EINVAL, "unknown command %s; see 'jvmdb --help'", word);
}

/* Under another program's name, every argument is that program's. */
static int run_alias(struct invocation *call, char **argv)
{
	for (argv++; *argv; argv++)
		if (strings_add(&call->operands, *argv) < 0)
			return -ENOMEM;
	return call->command->run(call);
}

static int dispatch(struct invocation *call, int argc, char **argv)
{
	call->command = &launch_helper_command;
	if (streq(call->command->alias, path_name(argv[0])))
		return run_alias(call, argv);
	for (size_t i = 0; (call->command = command_at(i)); i++)
		if (call->command->alias && streq(call->command->alias, path_name(argv[0])))
			return run_alias(call, argv);

	for (size_t i = 0; (call->command = command_at(i)); i++) {
		int words = match_name(call->command, argv + 1);
		int r;

		if (words == 0)
			continue;
		r = invocation_parse(call, argc - words, argv + words);
		if (r == HELP_ASKED)
			help_command(stdout, call->command);
		return r == 0 ? call->command->run(call) : MIN(r, 0);
	}
	return no_command(call->ctx, argv + 1);
}

int main(int argc, char **argv)
{
	struct reporter reporter = { 0 };
	const struct context ctx = reporter_context(&reporter);
	_cleanup_(invocation_release) struct invocation call = { .ctx = &ctx };
	int r = argc > 0 ? dispatch(&call, argc, argv) : -EINVAL;

	if (fflush(stdout) != 0 || ferror(stdout))
		r = log_errno(&ctx, last_error(), "standard output");
	if (r >= 0)
		return r;

	if (r == -ENOMEM || !reporter.failed)
		log_message(&ctx, LEVEL_ERROR, "%s", error_text(r));
	return call.command && call.command->style == STYLE_WRAPPER ? EXIT_WRAPPER_TROUBLE
								    : EXIT_TROUBLE;
}

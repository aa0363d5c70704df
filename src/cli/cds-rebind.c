/* jvmdb cds rebind */
#include "base/text.h"
#include "cds/bind/rebind.h"
#include "cli/cds-commands.h"

static int rebind(const struct invocation *call)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	const char *archive = call->operands.items[0];
	_cleanup_free_ char *root =
		flag_set(call, "root") ? realpath(flag_value(call, "root"), NULL) : NULL;
	const struct rebind_request request = {
		.archive = archive,
		.output = flag_set(call, "output") ? flag_value(call, "output") : archive,
		.command = &command,
		.jdk = flag_set(call, "jdk") ? &jdk : NULL,
		.binding = { flag_set(call, "any-mtime"), root },
	};
	int r;

	if (flag_set(call, "root") && !root)
		return log_errno(call->ctx, last_error(), flag_value(call, "root"));
	if (flag_set(call, "class-path") == (call->operands.count > 1))
		return usage_error(call, "give either -cp, or java's arguments after --");
	r = read_java_command(call, 1, &command);
	if (r < 0)
		return r;
	if (flag_set(call, "class-path"))
		r = java_command_set_class_path(&command, flag_value(call, "class-path"));
	if (r < 0)
		return r;
	r = request.jdk ? jdk_open(call->ctx, flag_value(call, "jdk"), &jdk) : 0;
	return r < 0 ? r : cds_rebind(call->ctx, &request);
}

/* getopt would read -cp as two letters, so it gets its long name first. */
static int run_rebind(const struct invocation *raw)
{
	struct command command = *raw->command;
	_cleanup_(invocation_release) struct invocation call = { .ctx = raw->ctx,
								 .command = &command };
	_cleanup_strings_ struct strings words = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < raw->operands.count; i++) {
		const char *word = raw->operands.items[i];

		r = strings_add(&words, streq(word, "-cp") || streq(word, "-classpath")
						? "--class-path"
						: word);
	}
	command.style = STYLE_PLAIN;
	if (r >= 0)
		r = invocation_parse(&call, (int)words.count, words.items);
	if (r == HELP_ASKED)
		help_command(stdout, &command);
	return r == 0 ? rebind(&call) : MIN(r, 0);
}

const struct command cds_rebind_command = {
	.name = "cds rebind",
	.synopsis = "[--jdk JDK] [-o OUT] ARCHIVE -cp NEW_CLASS_PATH",
	.summary = "Rewrite an archive for its jars' new paths and mtimes",
	.details = "Plain java then accepts it. Jars that differ are refused. In place of -cp,\n"
		   "java's arguments can follow a --, for -jar or a module path.",
	.flags = FLAGS(
		{ "jdk", 0, "JDK", "refuse an archive that is not this JDK's" },
		{ "class-path", 0, "PATH", "where the jars are now; also -cp" },
		{ "root", 0, "DIR", "the jars under DIR will be installed without that prefix" },
		FLAG_ANY_MTIME, { "output", 'o', "OUT", "write OUT, and leave ARCHIVE as it is" }),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.style = STYLE_RAW,
	.run = run_rebind,
};

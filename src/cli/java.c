/* jvmdb java and jvmdb cds shim */
#include "launch/java.h"

#include "base/process.h"
#include "cli/cds-commands.h"
#include "launch/forward/protocol.h"
#include "launch/helper.h"
#include "system/config.h"

static int run_java(const struct invocation *call)
{
	return launch_java(call->ctx, flag_value(call, "jdk"), &call->operands,
			   config_read_exclusions);
}

/* Whatever goes wrong here, java starts, and its stderr is not ours to write on. */
static int run_helper(const struct invocation *call)
{
	return launch_helper(&call->operands, config_read_exclusions) < 0 ? EXIT_TROUBLE : EXIT_YES;
}

static int run_shim(const struct invocation *call)
{
	_cleanup_free_ char *path = NULL;
	int r = process_installed_path(JVMDB_LIBEXECDIR, "shim", &path);

	if (r < 0)
		return r;
	if (flag_set(call, "json"))
		json_string(&(struct json){ 0 }, NULL, path);
	puts(flag_set(call, "json") ? "" : path);
	return EXIT_YES;
}

const struct command java_command = {
	.name = "java",
	.alias = "java",
	.synopsis = "[--jdk JDK] ARG...",
	.summary = "Run java, with a CDS archive that makes itself",
	.details = "ARG... are java's own. JVMDB_CDS is auto, static, dynamic, aot or off,\n"
		   "and JVMDB_CDS_VERBOSE=1 tells what is done.",
	.flags = FLAGS(FLAG_CDS_JDK),
	.max_operands = MANY_OPERANDS,
	.style = STYLE_WRAPPER,
	.run = run_java,
};

const struct command launch_helper_command = { .alias = HELPER_NAME, .run = run_helper };

const struct command cds_shim_command = {
	.name = "cds shim",
	.synopsis = "[--json]",
	.summary = "Print the directory whose bin/java is 'jvmdb java'",
	.details = "It serves as JAVA_HOME, and its bin/ serves on PATH.",
	.flags = FLAGS(FLAG_JSON),
	.run = run_shim,
};

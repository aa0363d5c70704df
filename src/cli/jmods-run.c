/* jvmdb jmods run */
#include "cli/jmods-commands.h"
#include "jmods/run.h"

static int run(const struct invocation *call)
{
	return jmods_run(call->ctx, flag_value(call, "jdk"), &call->operands);
}

const struct command jmods_run_command = {
	.name = "jmods run",
	.synopsis = "[--jdk JDK] COMMAND [ARG...]",
	.summary = "Run a build with a JAVA_HOME that has jmods",
	.flags = FLAGS(FLAG_JMODS_JDK),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.style = STYLE_WRAPPER,
	.run = run,
};

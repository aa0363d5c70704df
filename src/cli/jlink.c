/* jvmdb jlink and jvmdb jpackage */
#include "cli/jmods-commands.h"
#include "link/link.h"
#include "link/native/native.h"

static int run(const struct invocation *call)
{
	const struct link_request request = {
		.tool = call->command == &jlink_command ? LAUNCHER_JLINK : LAUNCHER_JPACKAGE,
		.jdk = flag_value(call, "jdk"),
		.target = flag_value(call, "target"),
		.root = flag_value(call, "root"),
		.installed = flag_set(call, "installed"),
		.arguments = &call->operands,
	};
	_cleanup_buffer_ struct buffer output = { 0 };
	int r;

	if (request.root && !request.target)
		return usage_error(call, "--root goes with --target");
	r = (flag_set(call, "native") ? native_link : link_run)(call->ctx, &request, &output);
	fwrite(buffer_text(&output), 1, output.size, stdout);
	return r;
}

const struct command jlink_command = {
	.name = "jlink",
	.synopsis = "[--jdk JDK] [--target JDK [--root DIR]] [--installed] [--native] ARG...",
	.summary = "Run jlink, whether or not the JDK has jmods",
	.details = "ARG... are jlink's own. The options below count only before them.",
	.flags = FLAGS(FLAG_JMODS_JDK,
		       { "target", 0, "JDK", "link this JDK's modules, of any architecture" },
		       FLAG_ROOT, FLAG_INSTALLED,
		       { "native", 0, NULL, "link in this process, with no JVM" }),
	.max_operands = MANY_OPERANDS,
	.style = STYLE_WRAPPER,
	.run = run,
};

const struct command jpackage_command = {
	.name = "jpackage",
	.synopsis = "[--jdk JDK] [--installed] ARG...",
	.summary = "Run jpackage, whether or not the JDK has jmods",
	.details = "ARG... are jpackage's own. The options below count only before them.",
	.flags = FLAGS(FLAG_JMODS_JDK, FLAG_INSTALLED),
	.max_operands = MANY_OPERANDS,
	.style = STYLE_WRAPPER,
	.run = run,
};

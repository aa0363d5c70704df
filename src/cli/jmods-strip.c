/* jvmdb jmods record and jvmdb jmods strip */
#include "cli/jmods-commands.h"
#include "jmods/strip.h"

static int run(const struct invocation *call)
{
	_cleanup_install_ struct install install = { 0 };
	bool lean = flag_set(call, "lean");
	int r;

	if (lean && flag_set(call, "whole"))
		return usage_error(call, "--lean and --whole exclude each other");
	r = open_install(call, &install);
	if (r < 0)
		return r;
	return call->command == &strip_command ? jmods_strip(&install, lean)
					       : jmods_record(&install, lean);
}

#define SYNOPSIS "[--lean] [--whole PATTERN]... [--tree DIR]... [--root DIR] JDK"

static const struct flag flags[] = { FLAG_LEAN, FLAG_WHOLE, FLAG_TREE, FLAG_ROOT, { 0 } };

const struct command record_command = {
	.name = "jmods record",
	.synopsis = SYNOPSIS,
	.summary = "Write JDK/lib/jmod_resources, from which the jmods can be rebuilt",
	.flags = flags,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
};

const struct command strip_command = {
	.name = "jmods strip",
	.synopsis = SYNOPSIS,
	.summary = "Record the jmods, prove the record, and then remove them",
	.flags = flags,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
};

/* jvmdb jmods record and jvmdb jmods strip */
#include "cli/jmods-commands.h"
#include "jmods/notice.h"
#include "jmods/strip.h"

static int run(const struct invocation *call)
{
	_cleanup_install_ struct install install = { 0 };
	struct record_options options = { .notice = NOTICE_NAME };
	int r = read_record_mode(call, &options.mode);

	if (r >= 0)
		r = refuse_apk_jdk(call);
	if (r < 0)
		return r;
	r = open_install(call, &install);
	if (r < 0)
		return r;
	return call->command == &strip_command ? jmods_strip(&install, options)
					       : jmods_record(&install, options);
}

#define SYNOPSIS "[--lean|--no-debug] [--whole PATTERN]... [--tree DIR]... [--root DIR] JDK"

static const struct flag flags[] = { FLAG_LEAN, FLAG_NO_DEBUG, FLAG_WHOLE,
				     FLAG_TREE, FLAG_ROOT,     { 0 } };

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

/* jvmdb jmods wrap and jvmdb jmods unwrap */
#include "cli/jmods-commands.h"
#include "jmods/wrap.h"

static int run_wrap(const struct invocation *call)
{
	const struct jdk_place place = place_of(call);
	int r = refuse_apk_jdk(call);

	return r < 0 ? r
		     : jmods_wrap(call->ctx, &place, (struct wrap_options){ .name = STOCK_USUAL });
}

static int run_unwrap(const struct invocation *call)
{
	const struct jdk_place place = place_of(call);

	return jmods_unwrap(call->ctx, &place);
}

static const struct flag flags[] = { FLAG_ROOT, { 0 } };

const struct command wrap_command = {
	.name = "jmods wrap",
	.synopsis = "[--root DIR] JDK",
	.summary = "Make JDK/bin/jlink and jpackage go through jvmdb",
	.flags = flags,
	.min_operands = 1,
	.max_operands = 1,
	.run = run_wrap,
};

const struct command unwrap_command = {
	.name = "jmods unwrap",
	.synopsis = "[--root DIR] JDK",
	.summary = "Put the stock jlink and jpackage back",
	.flags = flags,
	.min_operands = 1,
	.max_operands = 1,
	.run = run_unwrap,
};

/* jvmdb cds enable and jvmdb cds disable */
#include "cli/cds-commands.h"
#include "system/enable.h"

static int set(const struct invocation *call, const struct root *root, const char *home, bool on)
{
	_cleanup_enabling_ struct enabling enabling = { 0 };
	struct cause cause;
	int r = enabling_open(call->ctx, root, home, &enabling);

	if (r < 0)
		return r;
	r = enabling_choose(&enabling, &cause);
	if (!on)
		switch_parts_release(&enabling.parts);
	/* What is left of a JDK can be disabled, but a wrong path is not to pass for one. */
	if (r < 0 && (on || r == -ENOMEM || (r == -ENOENT && enabling_is_current(&enabling))))
		return log_cause(call->ctx, r, home, &cause);
	return enabling_apply(&enabling);
}

static int run(const struct invocation *call, bool on)
{
	_cleanup_(root_close) struct root root = { 0 };
	int r = root_open(call->ctx, flag_value(call, "root"), &root);

	return r < 0 ? r : set(call, &root, call->operands.items[0], on);
}

static int run_enable(const struct invocation *call)
{
	return run(call, true);
}

static int run_disable(const struct invocation *call)
{
	return run(call, false);
}

static const struct flag flags[] = { FLAG_ROOT, { 0 } };

const struct command cds_enable_command = {
	.name = "cds enable",
	.synopsis = "[--root DIR] JDK",
	.summary = "Make every launcher of JDK act as 'jvmdb java'",
	.details = "JVMDB_CDS=off leaves one run out.",
	.flags = flags,
	.min_operands = 1,
	.max_operands = 1,
	.run = run_enable,
};

const struct command cds_disable_command = {
	.name = "cds disable",
	.synopsis = "[--root DIR] JDK",
	.summary = "Put an enabled JDK back as it was",
	.flags = flags,
	.min_operands = 1,
	.max_operands = 1,
	.run = run_disable,
};

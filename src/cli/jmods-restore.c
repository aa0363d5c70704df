/* jvmdb jmods restore and jvmdb jmods view */
#include "base/process.h"
#include "cli/jmods-commands.h"
#include "jmods/view.h"

static struct restore_options options_of(const struct invocation *call)
{
	return (struct restore_options){ .stored = flag_set(call, "stored"),
					 .installed = flag_set(call, "installed") };
}

static int run_restore(const struct invocation *call)
{
	_cleanup_install_ struct install install = { 0 };
	int r = flag_set(call, "output") ? 0 : refuse_apk_jdk(call);

	if (r >= 0)
		r = open_install(call, &install);
	return r < 0 ? r : jmods_restore(&install, flag_value(call, "output"), options_of(call));
}

static int run_view(const struct invocation *call)
{
	_cleanup_install_ struct install install = { 0 };
	_cleanup_free_ char *program = NULL;
	int r = open_install(call, &install);

	if (r < 0)
		return r;
	r = process_own_path(flag_set(call, "root"), &program);
	return r < 0 ? r : jmods_view(&install, call->operands.items[1], program, options_of(call));
}

const struct command restore_command = {
	.name = "jmods restore",
	.synopsis = "[--stored] [--installed] [-o DIR] [--tree DIR]... [--root DIR] JDK",
	.summary = "Rebuild the jmods",
	.flags = FLAGS(FLAG_STORED, FLAG_INSTALLED,
		       { "output", 'o', "DIR", "write to DIR in place of JDK/jmods" }, FLAG_TREE,
		       FLAG_ROOT),
	.min_operands = 1,
	.max_operands = 1,
	.run = run_restore,
};

const struct command view_command = {
	.name = "jmods view",
	.synopsis = "[--stored] [--installed] [--root DIR] JDK DIR",
	.summary = "Make DIR a JAVA_HOME for JDK that has jmods",
	.flags = FLAGS(FLAG_STORED, FLAG_INSTALLED, FLAG_ROOT),
	.min_operands = 2,
	.max_operands = 2,
	.run = run_view,
};

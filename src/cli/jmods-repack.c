/* jvmdb jmods repack. It becomes a helper, so that no other command pays for loading libarchive. */
#include "base/process.h"
#include "cli/jmods-commands.h"

#define HELPER "jvmdb-repack"

static int add_installed(struct strings *argv, const char *directory, const char *name)
{
	char *path = NULL;
	int r = process_installed_path(directory, name, &path);

	return r < 0 ? r : strings_take(argv, path);
}

static int add_values(struct strings *argv, const struct invocation *call, const char *flag)
{
	const struct strings *values = flag_values(call, flag);
	int r = 0;

	for (size_t i = 0; r >= 0 && i < values->count; i++) {
		r = strings_add(argv, flag);
		if (r < 0)
			return r;
		r = strings_add(argv, values->items[i]);
	}
	return r;
}

static int run(const struct invocation *call)
{
	_cleanup_strings_ struct strings argv = { 0 };
	enum record_mode mode;
	int r = read_record_mode(call, &mode);

	if (r < 0)
		return r;
	r = add_installed(&argv, JVMDB_LIBEXECDIR, HELPER);
	if (r < 0)
		return r;
	r = add_installed(&argv, JVMDB_DATADIR, RULES_NAME);
	for (size_t i = 0; r >= 0 && i < call->operands.count; i++)
		r = strings_add(&argv, call->operands.items[i]);
	for (const struct flag *flag = call->command->flags; r >= 0 && flag->name; flag++)
		r = add_values(&argv, call, flag->name);
	if (r < 0)
		return r;
	if (((const struct reporter *)call->ctx->data)->verbose)
		r = strings_add_split(&argv, "verbose yes", ' ');
	return r < 0 ? r : log_errno(call->ctx, process_exec(argv.items), argv.items[0]);
}

const struct command repack_command = {
	.name = "jmods repack",
	.synopsis =
		"[--lean|--no-debug] [--wrap] [--whole PATTERN]... [--with PACKAGE]... [--root DIR] IN OUT",
	.summary = "Copy a JDK's .deb or tarball, with a record in place of its jmods",
	.flags = FLAGS({ "with", 0, "PACKAGE", "a package that is installed along with IN" },
		       { "root", 0, "DIR", "a tree that has the rest of the JDK installed" },
		       { "wrap", 0, NULL, "make its jlink and jpackage go through jvmdb" },
		       FLAG_LEAN, FLAG_NO_DEBUG, FLAG_WHOLE),
	.min_operands = 2,
	.max_operands = 2,
	.run = run,
};

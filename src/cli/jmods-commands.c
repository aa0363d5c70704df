#include "cli/jmods-commands.h"

#include "base/path.h"
#include "base/process.h"

const struct command *const jmods_commands[] = {
	&record_command,     &strip_command,  &restore_command,  &verify_command,
	&jmods_list_command, &repack_command, &wrap_command,     &unwrap_command,
	&view_command,       &jlink_command,  &jpackage_command, NULL,
};

struct jdk_place place_of(const struct invocation *call)
{
	return (struct jdk_place){ call->operands.items[0], flag_value(call, "root"),
				   flag_values(call, "tree") };
}

int open_install(const struct invocation *call, struct install *install)
{
	const struct install_request request = { place_of(call),
						 .whole = flag_values(call, "whole") };

	return install_open(call->ctx, &request, install);
}

int program_path(const struct invocation *call, char **path)
{
	/* A JDK under a root will run elsewhere, where this copy of the program is not. */
	if (!flag_set(call, "root"))
		return process_installed_path(JVMDB_BINDIR, PACKAGE_NAME, path);
	*path = path_join(JVMDB_BINDIR, PACKAGE_NAME);
	return *path ? 0 : -ENOMEM;
}

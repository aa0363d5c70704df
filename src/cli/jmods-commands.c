#include "cli/jmods-commands.h"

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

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

int read_record_mode(const struct invocation *call, enum record_mode *mode)
{
	bool lean = flag_set(call, "lean");

	*mode = lean ? RECORD_LEAN : flag_set(call, "no-debug") ? RECORD_NO_DEBUG : RECORD_FULL;
	if (lean && flag_set(call, "whole"))
		return usage_error(call, "--lean and --whole exclude each other");
	if (lean && flag_set(call, "no-debug"))
		return usage_error(call, "--lean and --no-debug exclude each other");
	return 0;
}

int open_install(const struct invocation *call, struct install *install)
{
	const struct install_request request = { place_of(call),
						 .whole = flag_values(call, "whole") };

	return install_open(call->ctx, &request, install);
}

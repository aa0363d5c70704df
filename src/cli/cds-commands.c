#include "cli/cds-commands.h"

const struct command *const cds_commands[] = {
	&java_command,
	&cds_dump_command,
	&cds_classlist_command,
	&cds_check_command,
	&cds_rebind_command,
	&cds_info_command,
	&cds_list_command,
	&cds_clean_command,
	&cds_wait_command,
	&cds_shim_command,
	&cds_enable_command,
	&cds_disable_command,
	NULL,
};

int read_java_command(const struct invocation *call, size_t first, struct java_command *command)
{
	const struct strings words = { call->operands.items + first, call->operands.count - first,
				       0 };
	struct cause cause;
	int r = java_command_parse(&words, command, &cause);

	return r < 0 ? log_cause(call->ctx, r, "the java command", &cause) : 0;
}

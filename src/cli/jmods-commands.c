#include "cli/jmods-commands.h"

#include "jdk/apk.h"
#include "system/owner.h"

const struct command *const jmods_commands[] = {
	&record_command,
	&strip_command,
	&restore_command,
	&verify_command,
	&jmods_list_command,
	&repack_command,
	&wrap_command,
	&unwrap_command,
	&view_command,
	&jmods_run_command,
	&jlink_command,
	&jpackage_command,
	NULL,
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
	const struct install_request request = {
		place_of(call), .whole = flag_values(call, "whole"),
		.record_choice = call->command == &strip_command || call->command == &record_command
					 ? RECORD_WITHIN
					 : RECORD_AS_FOUND
	};

	return install_open(call->ctx, &request, install);
}

int refuse_apk_jdk(const struct invocation *call)
{
	const char *home = call->operands.items[0];
	bool owned;
	int r = apk_owns_jdk(home, &owned);

	if (r < 0 || !owned)
		return r;
	return log_error(call->ctx, -EPERM,
			 "%s: " APK_TEXT
			 "; work on a copy outside /usr/lib/jvm, or see jvmdb-refresh(8)",
			 home);
}

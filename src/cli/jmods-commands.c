#include "cli/cli.h"

const struct command *const jmods_commands[] = {
	NULL,
};

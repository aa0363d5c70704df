#include "cli/cli.h"

const struct command *const classdb_commands[] = {
	NULL,
};

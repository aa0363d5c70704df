#include "cli/cli.h"

const struct command *const cds_commands[] = {
	NULL,
};

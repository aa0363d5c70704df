/* The commands for a repository, and what they share. */
#pragma once

#include "cli/cli.h"

extern const struct command transition_command;

/* The command line of the helper that reads the call's operands into DATABASE. */
int repo_helper_arguments(const struct invocation *call, const char *letters, const char *database,
			  struct strings *argv);

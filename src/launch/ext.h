/* The step of `jvmdb java` that brings back -Djava.ext.dirs, which java itself refuses. */
#pragma once

#include "java/command.h"

/* Replaces the option with the agent. It sets *HAS_AGENT if the command now has that. */
int ext_apply(const struct context *ctx, struct java_command *command, bool *has_agent);

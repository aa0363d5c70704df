/* The step of `jvmdb java` that brings back -Djava.ext.dirs, which java itself refuses. */
#pragma once

#include "java/command.h"

/* Replaces the option with the agent. Returns 1 if the command now has that, or 0. */
int ext_apply(const struct context *ctx, struct java_command *command);

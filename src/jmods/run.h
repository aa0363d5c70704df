/* Running a command against a view that lasts as long as it does. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* DIRECTORY is as for jdk_open(). Returns the command's status, as process_run() does. */
int jmods_run(const struct context *ctx, const char *directory, const struct strings *command);

/* The JVM's options in an image's command, and the files that they name. */
#pragma once

#include "image/app/program.h"

/* Refuses an option that must not be kept for every run. */
int options_check(const struct context *ctx, const struct java_command *command);
/* Copies the files that they name, and adds them as they are to be. The paths have been copied. */
int options_take(struct program *program, const struct image_request *request);

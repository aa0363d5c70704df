/* Runs the stock jlink or jpackage, on jmods that are rebuilt for the occasion if need be. */
#pragma once

#include "link/request.h"

/* Returns the tool's exit status. OUTPUT gets any output that was edited, to be printed. */
int link_run(const struct context *ctx, const struct link_request *request, struct buffer *output);

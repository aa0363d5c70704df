/* A parallel loop over the processors that this process may use. */
#pragma once

#include "base/context.h"

/*
 * Calls WORK for each index below COUNT, starting them in order. After a failure no more are
 * started, and the first error is returned. TASK labels the progress bar, or is NULL for none.
 */
int parallel_for(const struct context *ctx, const char *task, size_t count,
		 int (*work)(void *data, size_t index), void *data);

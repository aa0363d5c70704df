/* A parallel loop over the modules of an image. */
#pragma once

#include "jmods/module/install.h"

/* As parallel_for(), with the module's index. The largest go first, so that none is left over. */
int schedule_modules(const struct install *install, const char *task,
		     int (*work)(void *data, size_t index), void *data);

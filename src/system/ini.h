/* One configuration file's settings. */
#pragma once

#include "base/context.h"

struct setting {
	const char *section;
	const char *key;
	const char *value;
};

/* A negative result ends the file. Unless it is -ENOMEM, CAUSE says why. */
typedef int setting_fn(void *data, const struct setting *setting, struct cause *cause);

/* An error is logged with the file and the line. */
int ini_read(const struct context *ctx, const char *path, setting_fn *take, void *data);

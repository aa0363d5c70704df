/* Making an application's archive for the system's cache, with a JVM that has no privileges. */
#pragma once

#include "cds/app.h"
#include "cds/cache.h"
#include "system/config.h"

/* CLASS_LIST may be NULL. Sets *PATH to the archive's, for the caller to free. */
int system_dump(const struct context *ctx, const struct config *config, const struct cache *cache,
		const struct app *app, const char *class_list, char **path);

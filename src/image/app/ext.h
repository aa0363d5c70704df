/* What an application needs from ext directories. */
#pragma once

#include "base/array.h"
#include "jdk/modules.h"

/* Its paths are the host's. A zeroed one is empty. */
struct ext_needs {
	struct strings directories; /* with no links */
	struct strings jars;        /* in the order of the search */
	struct strings libraries;
	/* Those of them that the agent would load for a jar that has no code to load any. */
	struct strings preloaded;
};

#define _cleanup_ext_needs_ _cleanup_(ext_needs_release)

/* OWN are the application's jars and directories. MAIN_CLASS may be NULL. */
int ext_needs_find(const struct context *ctx, const char *ext_path, const struct jdk_modules *jdk,
		   const struct strings *own, const char *main_class, struct ext_needs *needs);
void ext_needs_release(struct ext_needs *needs);

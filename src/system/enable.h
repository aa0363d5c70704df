/*
 * Enabling a JDK of a system, so that each of its launchers acts as `jvmdb java`, and disabling
 * it.
 */
#pragma once

#include "base/root.h"
#include "jdk/switch.h"

/* It must not move. */
struct enabling {
	const struct context *ctx;
	const struct root *root;
	struct jdk_files files;
	struct diversion diversion;
	bool diversion_is_local;
	struct switch_parts parts; /* empty until enabling_choose() */
};

#define _cleanup_enabling_ _cleanup_(enabling_close)

/* HOME is a host path, of a JDK or of what is left of one. It writes nothing. */
int enabling_open(const struct context *ctx, const struct root *root, const char *home,
		  struct enabling *enabling);
void enabling_close(struct enabling *enabling);

/*
 * Chooses what the JDK is to have. Gives -ENOENT if it is no JDK of version 11 or later, -ENOTSUP
 * if it cannot be enabled, and -EAGAIN if jvmdb's own files are not fit for that now.
 */
int enabling_choose(struct enabling *enabling, struct cause *cause);
/* Without a choice, these are about disabling it. */
bool enabling_is_current(const struct enabling *enabling);
int enabling_apply(struct enabling *enabling);

/* The step of `jvmdb java` that gives a run its archive, or has the run prepare one. */
#pragma once

#include "java/command.h"
#include "jdk/jdk.h"

/*
 * Adds to OPTIONS what goes before the command's own, as JVMDB_CDS asks, and may lengthen its class
 * path. Whatever goes wrong with an archive, the command runs as it is. It gives -EINTR if a
 * signal to stop came meanwhile. It is silent unless JVMDB_CDS_VERBOSE is set.
 */
int cds_apply(const struct context *ctx, const struct jdk *jdk, struct java_command *command,
	      struct strings *options);
/* Says why the step is not taken, if JVMDB_CDS_VERBOSE is set. */
void cds_decline(const struct context *ctx, const struct cause *cause);

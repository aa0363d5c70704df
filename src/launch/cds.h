/* The step of a launch that gives a run its archive, or has the run prepare one. */
#pragma once

#include "launch/run.h"

/*
 * Adds to the reply what the JVM needs, as JVMDB_CDS asks, and finishes that before it writes in
 * the cache. Whatever goes wrong with an archive, it adds nothing. It is silent unless
 * JVMDB_CDS_VERBOSE is set. The process is to end soon afterwards.
 */
void cds_apply(const struct context *ctx, const struct cds_launch *launch);
/* Tells JVMDB_CDS_VERBOSE why the step is not taken, and `cds list` too if there is a command. */
void cds_decline(const struct context *ctx, const struct cds_launch *launch, const char *why);

/* The step of `jvmdb java` that gives a run its archive, or has the run prepare one. */
#pragma once

#include "cds/queue/first-run.h"

/*
 * Adds to REPLY what the JVM of the JDK at HOME needs, as JVMDB_CDS asks. Whatever goes wrong with
 * an archive, it adds nothing. It is silent unless JVMDB_CDS_VERBOSE is set.
 */
void cds_apply(const struct context *ctx, const char *home, const struct java_command *command,
	       struct starting_jvm jvm, struct buffer *reply);
/* Tells JVMDB_CDS_VERBOSE why the step is not taken, and `cds list` too unless PROGRAM is NULL. */
void cds_decline(const struct context *ctx, const char *program, const char *why);
bool cds_is_off(void);

/* The step of a launch that gives a run its archive, or has the run prepare one. */
#pragma once

#include "cds/queue/first-run.h"

struct cds_launch {
	const struct jdk *jdk;
	const struct java_command *command;
	struct ext_jars *ext; /* with no jars yet, or NULL */
	struct starting_jvm jvm;
	bool guest; /* the user has not asked for jvmdb, and the JDK is enabled */
};

/*
 * Adds to REPLY what the JVM needs, as JVMDB_CDS asks. Whatever goes wrong with an archive, it adds
 * nothing. It is silent unless JVMDB_CDS_VERBOSE is set.
 */
void cds_apply(const struct context *ctx, const struct cds_launch *launch, struct buffer *reply);
/* Tells JVMDB_CDS_VERBOSE why the step is not taken, and `cds list` too if there is a command. */
void cds_decline(const struct context *ctx, const struct cds_launch *launch, const char *why);
bool cds_is_off(void);
bool cds_is_verbose(void);

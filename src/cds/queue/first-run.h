/* Preparing an archive, or a better one, from a run that the user asked for anyway. */
#pragma once

#include "cds/queue/learn.h"

enum first_run_state {
	FIRST_RUN_RECORDING, /* this run is the one */
	FIRST_RUN_BUSY,      /* another run is, or has been */
	FIRST_RUN_FAILED,    /* of late, so it is not tried again yet */
};

/* A JVM that is about to start. */
struct starting_jvm {
	pid_t pid;
	/*
	 * An empty file in memory, as our descriptor and as the JVM's. HotSpot changes the exit
	 * status if it cannot write a layer, and this file can neither go away nor meet a full
	 * disk.
	 */
	int layer;
	int layer_in_jvm;
};

/*
 * Starts the background process that makes the archive once the JVM has ended. With
 * FIRST_RUN_RECORDING it has added to OPTIONS what the run needs.
 */
int first_run_start(const struct context *ctx, const struct archive_order *order,
		    struct starting_jvm jvm, struct strings *options, enum first_run_state *state);

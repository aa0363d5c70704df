/* Preparing an archive from a run that the user asked for anyway. */
#pragma once

#include "cds/app.h"
#include "cds/cache/cache.h"

enum job_state {
	JOB_RECORDING, /* this run is the one */
	JOB_BUSY,      /* another run is, or has been */
	JOB_FAILED,    /* of late, so it is not tried again yet */
};

/*
 * Starts the background process that makes the archive once this process has become java and has
 * ended. Returns a state; with JOB_RECORDING it has added to OPTIONS what the run needs.
 */
int job_start(const struct context *ctx, const struct cache *cache, const struct app *app,
	      enum jsa_kind kind, struct strings *options);

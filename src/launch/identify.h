/* Finding out which application a run is, which takes a digest of each jar that is new. */
#pragma once

#include "launch/run.h"

/*
 * Fills in its application, its key and its history. If the jars take too long to read, it finishes
 * the reply, marks the run as late, and reads on.
 */
int identify_run(struct run *run, struct cause *cause);
/*
 * For a late run. A memo takes no jar that was written just now, as by an upgrade that restarts its
 * service, so this waits and reads those again.
 */
void identify_settled_jars(struct run *run);

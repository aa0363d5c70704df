/* Turning the recording of a run into the class list for an archive, or for a better one. */
#pragma once

#include "cds/dump/recording.h"
#include "cds/queue/job.h"

/*
 * JOB is open. It gets its lesson and the ext jars that the run has used, and LIST stays empty if
 * its archive is good enough. HISTORY learns whether an agent was attached. Gives -ENODATA if the
 * run teaches nothing, as one that never reached its main class does.
 */
int learn_from_recording(const struct cache *cache, struct dump_job *job,
			 const struct recording *recording, struct history *history,
			 struct buffer *list);

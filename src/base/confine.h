/* Work that must have no privileges and must come to an end. */
#pragma once

#include <sys/types.h>

#include "base/context.h"

struct confinement {
	uid_t user;
	gid_t group;
	unsigned time_limit; /* in seconds */
};

/* An id that no account has, so that no other process can reach what the work writes. */
int confine_spare_id(struct confinement *confinement);

/*
 * Calls WORK in a child with those ids, in a session of its own, with no descriptors but stderr.
 * Whatever the child has started is killed at the end, and before a signal stops the caller.
 * Returns what WORK did, which is 0 or a negative errno with a cause; or -ETIME, or -ECHILD if the
 * child was killed. No other thread may be running.
 */
int confine_run(const struct confinement *confinement, int (*work)(void *data, struct cause *cause),
		void *data, struct cause *cause);

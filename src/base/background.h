/* Work that outlives its starter without anyone having to notice. */
#pragma once

#include <sys/types.h>

/*
 * Calls WORK in an orphan that has its own session, a low priority for the CPU, the disk and
 * memory, default signal handling, and none of the caller's descriptors but those that KEEP points
 * to, up to a NULL. It renumbers them. Its standard streams are /dev/null. No other thread may be
 * running.
 */
int background_start(void (*work)(void *data), void *data, int *const *keep);

/* Waits for a process that is not a child. Gives -ETIMEDOUT after SECONDS. */
int background_await(pid_t process, unsigned seconds);

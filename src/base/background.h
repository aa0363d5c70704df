/* Work that outlives its starter without anyone having to notice. */
#pragma once

/*
 * Calls WORK in an orphan that has its own session, a low priority, default signal handling, and
 * none of the caller's descriptors but those that KEEP points to, up to a NULL. It renumbers them.
 * Its standard streams are /dev/null. No other thread may be running.
 */
int background_start(void (*work)(void *data), void *data, int *const *keep);
/* The same in a child, for a caller that has its own session and is about to exit. */
int background_fork(void (*work)(void *data), void *data, int *const *keep);

/* Gives every signal its default action, and blocks none. */
void signals_reset(void);
/* Lowers the priority for the CPU and the disk. */
void background_step_back(void);

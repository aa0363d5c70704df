/*
 * Telling work that waits for a processor from work that hangs or is long. On a machine that is so
 * busy, plain java waits many times as long, and an archive saves the most.
 */
#pragma once

#include <stdbool.h>

/* A thread's directory in /proc. A zeroed one stands for a thread that has yet to run. */
struct thread_name {
	char path[64];
};

struct thread_name thread_name_own(void);
/* Whether the thread or its child is ready to run, and has had less time than a JVM needs to start.
 */
bool thread_or_child_is_starved(const struct thread_name *thread);

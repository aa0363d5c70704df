/*
 * Whether a dump fits beside a program, under each limit that the two would share: the memory, the
 * tasks and the CPU quota of their control groups, RLIMIT_NPROC, and the machine's memory.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/context.h"

/* What the tightest limit of each kind leaves, or UINT64_MAX. */
struct room {
	uint64_t memory; /* in bytes */
	uint64_t tasks;
	uint64_t cpu_percent;
};

/* ROOT has /proc and /sys/fs/cgroup, and is empty but for tests. */
struct room room_measure(const char *root);

struct room_request {
	uint64_t classes;
	bool beside_program;
	uint64_t growth; /* how many more bytes the program may take */
};

/* Gives -EAGAIN, and says which limit is too near, unless such a dump may start. */
int room_check(struct room room, struct room_request request, struct cause *cause);
/* Whether a JVM that is about to start can afford the thread that watches its run. */
bool room_has_spare_thread(void);
/* Whether a dump that is under way has to make way. */
bool room_has_run_out(void);
/* The resident bytes of our parent. */
uint64_t room_taken_by_parent(void);

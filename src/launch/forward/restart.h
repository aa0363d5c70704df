/*
 * Starting java over. A JVM cannot let go of its archive, so this is the way out when a jar is
 * replaced after HotSpot has taken the archive, and before the class loader has opened the jar.
 * None of the program has run by then.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

#include "cds/held.h"

/* What a JVM changes of its process, and a new program would inherit. */
struct restart_state {
	sigset_t mask;
	struct rlimit descriptors;
	bool was_open[HELD_ARCHIVE]; /* the JVM takes the lowest that are free */
	bool knows_open;
};

/* It is not if java has read an argfile from a pipe, which it could not read again. */
bool restart_is_possible(void);
struct restart_state restart_prepare(void);
/* It returns only if it fails. What java printed as it started is not printed again. */
void restart_java(const struct restart_state *state);
/* Whether this process has been started over. It takes the sign of that out of the environment. */
bool restart_has_happened(void);
/* In such a process, once its JVM has started: gives it back its standard streams. */
void restart_finish(void);

/* How a process of a training run gets a watcher. */
#pragma once

#include <stdbool.h>

/* A program may have functions of the same names. */
#pragma GCC visibility push(hidden)

/*
 * Has the program WATCHER follow this thread and all that it starts, unless one does already. It
 * may be called between vfork() and exec.
 */
bool watcher_attach(const char *watcher, const char *trace);

#pragma GCC visibility pop

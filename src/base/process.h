/* Starting other programs, and finding our own installed files. Nothing here logs. */
#pragma once

#include <signal.h>

#include "base/array.h"
#include "base/buffer.h"

/* Becomes the program at ARGV[0], which is a path. It returns only a failure. */
int process_exec(char *const *argv);

/* A child inherits whatever is left zero. */
struct process {
	char *const *argv; /* ARGV[0] is a path */
	char *const *environment;
	/* Gets the child's stdout and stderr appended. Its stdin is then empty. */
	struct buffer *output;
	unsigned time_limit;     /* in seconds */
	bool (*must_stop)(void); /* is asked ten times a second whether to kill the child */
	bool is_apart;           /* it leads a process group, and its stdin is empty */
	bool is_interruptible;   /* a signal that asks us to stop gives -EINTR, however it ends */
};

/* Adds ASSIGNMENT, which is NAME=VALUE, in place of any that ENVIRONMENT has for that name. */
int environment_set(struct strings *environment, const char *assignment);

/*
 * Runs a child to its end, and passes on to it the signals that ask a process to stop, so that the
 * caller lives to clean up. Returns its exit status, or 128 plus the signal that killed it, or
 * -ETIME if it was killed at its time limit. No other thread may be running.
 */
int process_run(const struct process *process);

/* For one who waits for children by other means: those signals and SIGCHLD, while they are blocked.
 */
struct held_signals {
	sigset_t held;
	sigset_t old_mask;
	struct sigaction old_action;
};

void process_hold_signals(struct held_signals *signals);
void process_release_signals(const struct held_signals *signals);
/* The child gets no OUTPUT, and none of the SIGNALS blocked. */
int process_start(const struct process *process, const struct held_signals *signals, pid_t *child);
/* What a shell would make of the STATUS that waitpid() gave. */
int process_exit_status(int status);

/*
 * Has the children that start from now on laid out at the same addresses each time, where the
 * kernel allows that, or else as usual again.
 */
void process_fix_addresses(bool fixed);

/*
 * Where DIRECTORY (JVMDB_LIBEXECDIR, JVMDB_DATADIR or JVMDB_LIBDIR) is, with NAME appended. It is
 * taken relative to the running program, which must be the one in JVMDB_BINDIR, so an install works
 * wherever it is staged or moved.
 */
int process_installed_path(const char *directory, const char *name, char **out);
/* The path by which a script finds this program. One under a root runs where this copy is not. */
int process_own_path(bool under_root, char **out);

/*
 * Whether ATTEMPT gives true in a child, which has none of our descriptors. It is for what may
 * crash, or hang: unless MILLISECONDS is 0, the child is killed after that, and not waited for.
 */
bool process_try(bool (*attempt)(const void *data), const void *data, unsigned milliseconds);
/* Whether LIBRARY loads and has SYMBOL. A damaged one may crash. */
bool process_can_load(const char *library, const char *symbol);
/* False if a filter on system calls would kill us for those that ATTEMPT makes. */
bool process_may_call(bool (*attempt)(const void *unused));

/* Whether PATH leads to this program, or to another copy of jvmdb. */
bool process_is_self(const char *path);

/* The path by which this user's other processes reach the file that we have open as FD. */
int process_descriptor_path(int fd, char **out);

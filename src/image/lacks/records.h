/*
 * What a training run tells of its files. For each call it appends a record to the file that
 * TRACE_VARIABLE names: one of the marks below, an absolute path, and a zero byte.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

#define TRACE_LIBRARY "libjvmdb-trace.so"
#define TRACE_VARIABLE "JVMDB_TRACE"
#define WATCHER_PROGRAM "jvmdb-watch"
#define WATCHER_VARIABLE "JVMDB_WATCHER"
#define HOME_VARIABLE "JVMDB_TRAINING_HOME"
#define TRACE_MAX_RECORD (2 * PATH_MAX + 2)

enum trace_mark {
	TRACE_NOTHING,
	TRACE_READ = 'r',        /* what a file or a directory holds was opened for reading */
	TRACE_WRITTEN = 'w',     /* a file was opened for writing, or was given this name */
	TRACE_MADE = 'd',        /* a directory was made */
	TRACE_STARTED = 'x',     /* a program was started */
	TRACE_LOADED = 'l',      /* a shared library was loaded after the start */
	TRACE_RESOLVED = 'p',    /* its links were resolved */
	TRACE_FOUND = 'f',       /* it was looked for or entered, and is there */
	TRACE_LISTED = 'e',      /* the entries of a directory were read; this path has no links */
	TRACE_MISSING = 'm',     /* it was looked for, and is not there */
	TRACE_UNWATCHED = 'u',   /* it was to be started, with no watcher of its system calls */
	TRACE_NOT_STARTED = 'n', /* and that failed */
};

/* The bytes of the trace that are locked. */
enum trace_lock {
	TRACE_RUN_LASTS,  /* by jvmdb, until the run has ended */
	TRACE_IS_WATCHED, /* by each watcher */
};

/* A program may have functions of the same names. */
#pragma GCC visibility push(hidden)

/* PATH may be relative to the working directory. TRACE_NOTHING and an empty PATH make no record. */
void trace_append(const char *trace, enum trace_mark mark, const char *path);
/* COMMAND and TYPE are those of a lock on an open file description. */
bool trace_lock(int fd, enum trace_lock byte, int command, short type);
/* What becomes of MARK for a call that ends with ERROR, which may be 0. */
enum trace_mark trace_outcome(enum trace_mark mark, int error);
enum trace_mark trace_mark_of_open(int flags);
/* Whether a file that is open for both counts as read. */
bool trace_is_database(const struct stat *status);
/* Whether what this program uses does not count. */
bool trace_is_probe(const char *path);

#pragma GCC visibility pop

/* Has a JVM tell which files it uses, and which it misses. */
#pragma once

#include <time.h>

#include "base/context.h"
#include "base/file.h"
#include "base/table.h"
#include "image/lacks/records.h"

/* The most that a run has done below a directory. */
enum use_below {
	NOTHING_BELOW,
	RECORD_BELOW,
	READ_BELOW,
};

struct trace {
	struct file log;
	struct file library;
	struct timespec start;
	struct strings environment; /* for the run that is to be traced */
	/* Once it has been read: each record once, in their order. */
	struct mapping bytes;
	struct table known;
	ARRAY(struct span) records;
	struct table directories; /* that are above those */
};

#define TRACE_CLOSED ((struct trace){ FILE_CLOSED, .library = FILE_CLOSED })
#define _cleanup_trace_ _cleanup_(trace_close)

int trace_open(const struct context *ctx, struct trace *trace);
/* It first has what the run left running stopped. Every JVM reads some file, so it fails if there
 * is no record. */
int trace_read(const struct context *ctx, struct trace *trace);
/* Whether a file has changed since the trace was opened. */
bool trace_saw_change(const struct trace *trace, const struct stat *status);
/* The number of such a record, from 1, or 0 if there is none. */
size_t trace_find(const struct trace *trace, enum trace_mark mark, struct span path);
enum use_below trace_below(const struct trace *trace, const char *directory);
/* Whether the run found the file as it read it. What it has written first is its output. */
bool trace_is_older(const struct trace *trace, const char *path);
/* Whether it has done more than find it. */
bool trace_is_used(const struct trace *trace, const char *path);
bool trace_is_listed(const struct trace *trace, const char *directory);
void trace_close(struct trace *trace);

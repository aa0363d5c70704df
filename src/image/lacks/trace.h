/* Has a JVM tell which files it uses, and which it misses. */
#pragma once

#include <time.h>

#include "base/context.h"
#include "base/file.h"
#include "base/table.h"
#include "image/lacks/records.h"

struct trace {
	struct file log;
	struct file library;
	struct timespec start;
	struct strings environment; /* for the run that is to be traced */
	/* Once it has been read: each record once, in their order. */
	struct mapping bytes;
	struct table known;
	ARRAY(struct span) records;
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
void trace_close(struct trace *trace);

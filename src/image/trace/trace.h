/* Has a JVM tell which files it reads, and which it misses. */
#pragma once

#include <time.h>

#include "base/context.h"
#include "base/file.h"

struct trace {
	struct file records;
	struct file library;
	struct timespec start;
	struct strings environment; /* for the run that is to be traced */
};

#define TRACE_CLOSED ((struct trace){ FILE_CLOSED, .library = FILE_CLOSED })
#define _cleanup_trace_ _cleanup_(trace_close)

int trace_open(const struct context *ctx, struct trace *trace);
/* Maps what records.h describes. Every JVM reads some file, so none at all gives -ENODATA. */
int trace_read(const struct trace *trace, struct mapping *records);
void trace_close(struct trace *trace);

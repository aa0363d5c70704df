/*
 * What a training run tells of its files. For each call it appends a record to the file that
 * TRACE_VARIABLE names: one of the marks below, an absolute path, and a zero byte.
 */
#pragma once

#include <limits.h>

#define TRACE_LIBRARY "libjvmdb-trace.so"
#define TRACE_VARIABLE "JVMDB_TRACE"
#define TRACE_MAX_RECORD (2 * PATH_MAX + 2)

enum trace_mark {
	TRACE_NOTHING,
	TRACE_READ = 'r',     /* what a file or a directory holds was opened for reading */
	TRACE_WRITTEN = 'w',  /* a file was opened for writing, or was given this name */
	TRACE_MADE = 'd',     /* a directory was made */
	TRACE_STARTED = 'x',  /* a program was started */
	TRACE_LOADED = 'l',   /* a shared library was loaded after the start */
	TRACE_RESOLVED = 'p', /* its links were resolved */
	TRACE_MISSING = 'm',  /* it was looked for, and is not there */
};

#include "image/lacks/trace.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/process.h"
#include "base/text.h"

static int set_variable(struct trace *trace, const char *name, const char *others, const char *path)
{
	_cleanup_free_ char *assignment =
		text_format("%s=%s%s%s", name, others ? others : "", others ? " " : "", path);

	return assignment ? environment_set(&trace->environment, assignment) : -ENOMEM;
}

static int name_file(struct trace *trace, const char *name, const char *others,
		     const struct file *file)
{
	_cleanup_free_ char *path = NULL;
	int r = process_descriptor_path(file->fd, &path);

	return r < 0 ? r : set_variable(trace, name, others, path);
}

/* The library goes by a descriptor, since LD_PRELOAD cannot have a path with a space. */
int trace_open(const struct context *ctx, struct trace *trace)
{
	_cleanup_free_ char *library = NULL;
	_cleanup_free_ char *watcher = NULL;
	int r = process_installed_path(JVMDB_LIBEXECDIR, TRACE_LIBRARY, &library);

	if (r >= 0)
		r = process_installed_path(JVMDB_LIBEXECDIR, WATCHER_PROGRAM, &watcher);
	if (r >= 0)
		r = file_open(library, &trace->library);
	if (r >= 0 && ((trace->log.fd = memfd_create("trace", MFD_CLOEXEC)) < 0 ||
		       !trace_lock(trace->log.fd, TRACE_RUN_LASTS, F_OFD_SETLK, F_WRLCK)))
		r = last_error();
	for (char **variable = environ; r >= 0 && *variable; variable++)
		r = strings_add(&trace->environment, *variable);
	if (r >= 0)
		r = name_file(trace, "LD_PRELOAD", getenv("LD_PRELOAD"), &trace->library);
	if (r >= 0)
		r = name_file(trace, TRACE_VARIABLE, NULL, &trace->log);
	if (r >= 0)
		r = set_variable(trace, WATCHER_VARIABLE, NULL, watcher);
	timespec_get(&trace->start, TIME_UTC);
	return r < 0 ? log_errno(ctx, r, library ? library : TRACE_LIBRARY) : 0;
}

static int note_directories(struct trace *trace, struct span record)
{
	enum use_below use = *record.data == TRACE_READ ? READ_BELOW : RECORD_BELOW;

	for (size_t end = record.size; end-- > 2;) {
		enum use_below *known;

		if (record.data[end] != '/')
			continue;
		known = table_intern(&trace->directories, span_slice(record, 1, end),
				     sizeof(*known));
		if (!known || *known >= use)
			return known ? 0 : -ENOMEM;
		*known = use;
	}
	return 0;
}

int trace_read(const struct context *ctx, struct trace *trace)
{
	int r;

	trace_lock(trace->log.fd, TRACE_RUN_LASTS, F_OFD_SETLK, F_UNLCK);
	trace_lock(trace->log.fd, TRACE_IS_WATCHED, F_OFD_SETLKW, F_WRLCK);
	trace->log.size = (uint64_t)lseek(trace->log.fd, 0, SEEK_END);
	r = trace->log.size > 0 ? mapping_of(&trace->log, &trace->bytes) : -ENODATA;
	if (r < 0)
		return log_errno(ctx, r, "the trace of the training run's files");
	for (struct span rest = trace->bytes.bytes; span_contains(rest, '\0');) {
		struct span record = span_split(&rest, '\0');
		size_t *number = table_intern(&trace->known, record, sizeof(*number));
		struct span *added;

		if (number && *number > 0)
			continue;
		added = number ? ARRAY_ADD(&trace->records) : NULL;
		if (!added || note_directories(trace, record) < 0)
			return -ENOMEM;
		*added = record;
		*number = trace->records.count;
	}
	return 0;
}

bool trace_saw_change(const struct trace *trace, const struct stat *status)
{
	return status->st_ctim.tv_sec != trace->start.tv_sec
		       ? status->st_ctim.tv_sec > trace->start.tv_sec
		       : status->st_ctim.tv_nsec > trace->start.tv_nsec;
}

size_t trace_find(const struct trace *trace, enum trace_mark mark, struct span path)
{
	char record[TRACE_MAX_RECORD];
	const size_t *number;

	snprintf(record, sizeof(record), "%c%.*s", mark, SPAN_ARGS(path));
	number = table_get(&trace->known, span_of(record));
	return number ? *number : 0;
}

enum use_below trace_below(const struct trace *trace, const char *directory)
{
	const enum use_below *use = table_get(&trace->directories, span_of(directory));

	return use ? *use : NOTHING_BELOW;
}

bool trace_is_older(const struct trace *trace, const char *path)
{
	size_t read = trace_find(trace, TRACE_READ, span_of(path));
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       (!trace_saw_change(trace, &status) ||
		(read > 0 && read < trace_find(trace, TRACE_WRITTEN, span_of(path))));
}

bool trace_is_used(const struct trace *trace, const char *path)
{
	return trace_find(trace, TRACE_READ, span_of(path)) ||
	       trace_find(trace, TRACE_STARTED, span_of(path)) ||
	       trace_find(trace, TRACE_LOADED, span_of(path));
}

bool trace_is_listed(const struct trace *trace, const char *directory)
{
	char real[PATH_MAX];

	return trace_find(trace, TRACE_READ, span_of(directory)) && realpath(directory, real) &&
	       trace_find(trace, TRACE_LISTED, span_of(real));
}

void trace_close(struct trace *trace)
{
	free(trace->records.items);
	table_destroy(&trace->known, free);
	table_destroy(&trace->directories, free);
	mapping_close(&trace->bytes);
	file_close(&trace->log);
	file_close(&trace->library);
	strings_release(&trace->environment);
}

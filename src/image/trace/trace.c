#include "image/trace/trace.h"

#include <sys/mman.h>

#include "base/process.h"
#include "base/text.h"
#include "image/trace/records.h"

static int set_variable(struct trace *trace, const char *name, const char *others,
			const struct file *file)
{
	_cleanup_free_ char *path = NULL;
	_cleanup_free_ char *assignment = NULL;
	int r = process_descriptor_path(file->fd, &path);

	if (r < 0)
		return r;
	assignment = text_format("%s=%s%s%s", name, others ? others : "", others ? " " : "", path);
	return assignment ? environment_set(&trace->environment, assignment) : -ENOMEM;
}

/* The library goes by a descriptor, since LD_PRELOAD cannot have a path with a space. */
int trace_open(const struct context *ctx, struct trace *trace)
{
	_cleanup_free_ char *library = NULL;
	int r = process_installed_path(JVMDB_LIBEXECDIR, TRACE_LIBRARY, &library);

	if (r >= 0)
		r = file_open(library, &trace->library);
	if (r >= 0 && (trace->records.fd = memfd_create("trace", MFD_CLOEXEC)) < 0)
		r = last_error();
	for (char **variable = environ; r >= 0 && *variable; variable++)
		r = strings_add(&trace->environment, *variable);
	if (r >= 0)
		r = set_variable(trace, "LD_PRELOAD", getenv("LD_PRELOAD"), &trace->library);
	if (r >= 0)
		r = set_variable(trace, TRACE_VARIABLE, NULL, &trace->records);
	timespec_get(&trace->start, TIME_UTC);
	return r < 0 ? log_errno(ctx, r, library ? library : TRACE_LIBRARY) : 0;
}

int trace_read(const struct trace *trace, struct mapping *records)
{
	off_t size = lseek(trace->records.fd, 0, SEEK_END);

	return size > 0 ? mapping_of(&(struct file){ trace->records.fd, (uint64_t)size }, records)
			: -ENODATA;
}

void trace_close(struct trace *trace)
{
	file_close(&trace->records);
	file_close(&trace->library);
	strings_release(&trace->environment);
}

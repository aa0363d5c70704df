#include "image/lacks/records.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* It holds no descriptor, which the program might close or count. */
void trace_append(const char *trace, enum trace_mark mark, const char *path)
{
	char record[TRACE_MAX_RECORD] = { (char)mark };
	char *end = record + 1;
	int fd;

	if (mark == TRACE_NOTHING || !*path || strlen(path) >= PATH_MAX ||
	    (*path != '/' && !getcwd(end, PATH_MAX)))
		return;
	end += strlen(end);
	if (end > record + 2)
		*end++ = '/';
	end = mempcpy(end, path, strlen(path));
	while (end > record + 2 && (end[-1] == '/' || (end[-1] == '.' && end[-2] == '/')))
		end--;
	*end++ = '\0';
	fd = (int)syscall(SYS_openat, AT_FDCWD, trace, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd >= 0 && (write(fd, record, (size_t)(end - record)) < 0 || close(fd) < 0))
		abort();
}

bool trace_lock(int fd, enum trace_lock byte, int command, short type)
{
	return fcntl(fd, command, &(struct flock){ .l_type = type, .l_start = byte, .l_len = 1 }) ==
	       0;
}

enum trace_mark trace_outcome(enum trace_mark mark, int error)
{
	return error == 0 ? mark : error == ENOENT ? TRACE_MISSING : TRACE_NOTHING;
}

enum trace_mark trace_mark_of_open(int flags)
{
	return (flags & O_ACCMODE) == O_RDONLY ? TRACE_READ : TRACE_WRITTEN;
}

/* A database is opened for writing even if it is only read. A lock is empty. */
bool trace_is_database(const struct stat *status)
{
	return status->st_size > 0;
}

/* Programs ask these what machine they are on, and expect that to fail. */
bool trace_is_probe(const char *path)
{
	const char *name = basename(path);

	return !strcmp(name, "ldconfig") || !strcmp(name, "ldd");
}

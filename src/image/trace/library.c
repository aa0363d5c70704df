/*
 * Preloaded into a training run, this stands in for the functions by which a JDK finds and opens
 * files. They are named by labels, since the headers rename some and lack others.
 */
#include "image/trace/records.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *trace;

/* A JVM that the program starts counts too, and no other program does. */
__attribute__((constructor)) static void start(void)
{
	if (strstr(program_invocation_short_name, "java"))
		trace = getenv(TRACE_VARIABLE);
}

/* It holds no descriptor, which the program might close or count. */
static void append(char mark, const char *path)
{
	char record[2 * PATH_MAX + 2] = { mark };
	char *end = record + 1;
	int fd;

	if (strlen(path) >= PATH_MAX || (*path != '/' && !getcwd(end, PATH_MAX)))
		return;
	end += strlen(end);
	if (end > record + 2)
		*end++ = '/';
	end = mempcpy(end, path, strlen(path) + 1);
	fd = openat(AT_FDCWD, trace, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd >= 0 && (write(fd, record, (size_t)(end - record)) < 0 || close(fd) < 0))
		abort();
}

static void note(const char *path, bool has_failed, bool reads)
{
	int error = errno;

	if (trace && path && *path && (has_failed ? error == ENOENT : reads))
		append(has_failed ? TRACE_MISSING : TRACE_READ, path);
	errno = error;
}

static void *find_next(void *_Atomic *known, const char *name)
{
	if (!*known)
		*known = dlsym(RTLD_NEXT, name);
	return *known;
}

static mode_t take_mode(int flags, va_list *rest)
{
	return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(*rest, mode_t) : 0;
}

/* Declares `real`, whose `call` is the C library's function NAME. */
#define REAL(name)                               \
	static void *_Atomic known;              \
	const union {                            \
		void *address;                   \
		__typeof__(traced_##name) *call; \
	} real = { find_next(&known, #name) }

/* The function NAME does what the C library's does, and then notes its argument `path`. */
#define TRACED(type, name, parameters, arguments, has_failed, reads) \
	type traced_##name parameters __asm__(#name);                \
	type traced_##name parameters                                \
	{                                                            \
		REAL(name);                                          \
		type result = real.call arguments;                   \
                                                                     \
		note(path, has_failed, reads);                       \
		return result;                                       \
	}

#define OPEN(name)                                                          \
	int traced_##name(const char *path, int flags, ...) __asm__(#name); \
	int traced_##name(const char *path, int flags, ...)                 \
	{                                                                   \
		REAL(name);                                                 \
		va_list rest;                                               \
		int fd;                                                     \
                                                                            \
		va_start(rest, flags);                                      \
		fd = real.call(path, flags, take_mode(flags, &rest));       \
		va_end(rest);                                               \
		note(path, fd < 0, (flags & O_ACCMODE) == O_RDONLY);        \
		return fd;                                                  \
	}
#define FOPEN(name)                                                                       \
	TRACED(void *, name, (const char *path, const char *mode), (path, mode), !result, \
	       *mode == 'r')
#define STAT(name) \
	TRACED(int, name, (const char *path, void *status), (path, status), result < 0, false)
#define XSTAT(name)                                                                               \
	TRACED(int, name, (int version, const char *path, void *status), (version, path, status), \
	       result < 0, false)

OPEN(open)
OPEN(open64)
FOPEN(fopen)
FOPEN(fopen64)
STAT(stat)
STAT(stat64)
STAT(lstat)
STAT(lstat64)
XSTAT(__xstat64)
XSTAT(__lxstat64)
TRACED(int, access, (const char *path, int mode), (path, mode), result < 0, false)
TRACED(void *, opendir, (const char *path), (path), !result, false)
TRACED(int, statx, (int parent, const char *path, int flags, unsigned mask, void *status),
       (parent, path, flags, mask, status), result < 0 && parent == AT_FDCWD, false)

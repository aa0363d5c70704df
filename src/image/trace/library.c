/*
 * Preloaded into a training run, this stands in for the functions by which a JDK finds and opens
 * files. They are named by labels, since the headers rename some and lack others.
 */
#include "image/trace/records.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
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
	char directory[PATH_MAX] = "";
	int fd = *path == '/' || getcwd(directory, sizeof(directory))
			 ? openat(AT_FDCWD, trace, O_WRONLY | O_APPEND | O_CLOEXEC)
			 : -1;
	const struct iovec parts[] = { { &mark, 1 },
				       { directory, strlen(directory) },
				       { (char[]){ '/' }, strlen(directory) > 1 },
				       { memchr(path, *path, 1), strlen(path) + 1 } };

	if (fd >= 0 && (writev(fd, parts, sizeof(parts) / sizeof(*parts)) < 0 || close(fd) < 0))
		abort();
}

static void note(const char *path, bool has_failed, bool reads)
{
	int error = errno;

	if (trace && path && *path && (has_failed ? error == ENOENT : reads))
		append(has_failed ? TRACE_MISSING : TRACE_READ, path);
	errno = error;
}

/* The function NAME does what the C library's does, and then notes its argument `path`. */
#define TRACED(type, name, parameters, arguments, has_failed, reads)         \
	type traced_##name parameters __asm__(#name);                        \
	type traced_##name parameters                                        \
	{                                                                    \
		static void *_Atomic next;                                   \
		union {                                                      \
			void *address;                                       \
			__typeof__(traced_##name) *call;                     \
		} real = { next ? next : (next = dlsym(RTLD_NEXT, #name)) }; \
		type result = real.call arguments;                           \
                                                                             \
		note(path, has_failed, reads);                               \
		return result;                                               \
	}

/* The mode of open() is passed on whether or not the caller has given one. */
#define OPEN(name)                                                                         \
	TRACED(int, name, (const char *path, int flags, mode_t mode), (path, flags, mode), \
	       result < 0, (flags & O_ACCMODE) == O_RDONLY)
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

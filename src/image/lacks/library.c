/*
 * Preloaded into a training run, this stands in for the functions by which a program finds and
 * opens files. They are named by labels, since the headers rename some and lack others. A program
 * that the run starts may use no such functions, so it also gets a watcher of its system calls.
 */
#include "image/lacks/attach.h"
#include "image/lacks/records.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* musl has these as macros. */
#undef fopen64
#undef lstat64
#undef open64
#undef openat64
#undef readdir64
#undef stat64

static const char *trace;
static const char *watcher;
static char *home;
static pid_t first_process;
static size_t first_objects;           /* those that were there at the start */
static unsigned long long loads_noted; /* guarded by the lock of dl_iterate_phdr() */

static int count_object(struct dl_phdr_info *object, size_t size, void *count)
{
	(void)object;
	(void)size;
	++*(size_t *)count;
	return 0;
}

static int note_object(struct dl_phdr_info *object, size_t size, void *count)
{
	if (*(size_t *)count == 0 && object->dlpi_adds == loads_noted)
		return 1;
	loads_noted = object->dlpi_adds;
	if (*(size_t *)count >= first_objects)
		trace_append(trace, TRACE_LOADED, object->dlpi_name);
	return count_object(object, size, count);
}

/*
 * Nothing can stand in for dlopen(), since where that searches depends on who calls it. The child
 * of a fork may find the lock taken for good.
 */
__attribute__((destructor)) static void note_libraries(void)
{
	if (trace && getpid() == first_process)
		dl_iterate_phdr(note_object, &(size_t){ 0 });
}

/* A JVM that records an AOT cache looks at its jars again for each class. The hash is FNV-1a. */
static bool was_found(const char *path)
{
	static _Atomic size_t found[1 << 14];
	uint64_t hash = 0xcbf29ce484222325;
	_Atomic size_t *slot;

	if (*path != '/')
		return false;
	for (; *path; path++)
		hash = (hash ^ (uint8_t)*path) * 0x100000001b3;
	slot = &found[(hash >> 32) % (sizeof(found) / sizeof(*found))];
	return atomic_exchange(slot, (size_t)hash) == (size_t)hash;
}

static void note(const char *path, bool has_failed, enum trace_mark mark)
{
	int error = errno;

	if (trace && path && (mark != TRACE_FOUND || has_failed || !was_found(path)))
		trace_append(trace, trace_outcome(mark, has_failed ? error : 0), path);
	note_libraries();
	errno = error;
}

static void watch_child(void)
{
	if (trace)
		watcher_attach(watcher, trace);
}

/* Gives false if this thread is about to start PATH unseen. The JDK's own steps need no watcher. */
static bool watch(const char *path)
{
	const char *name = basename(path);

	if (!trace || !strcmp(name, "jspawnhelper") ||
	    (getpid() == first_process && !strcmp(name, program_invocation_short_name)) ||
	    watcher_attach(watcher, trace) || trace_is_probe(path))
		return true;
	note(path, false, TRACE_UNWATCHED);
	return false;
}

/* A program that the run starts is traced too. */
__attribute__((constructor)) static void start(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const char *program = (const char *)getauxval(AT_EXECFN);

	first_process = getpid();
	dl_iterate_phdr(count_object, &first_objects);
	trace = program && trace_is_probe(program) ? NULL : getenv(TRACE_VARIABLE);
	watcher = getenv(WATCHER_VARIABLE);
	home = getenv(HOME_VARIABLE);
	pthread_atfork(NULL, NULL, watch_child);
	note(program, false, TRACE_STARTED);
	/* That was the script, if this is its interpreter. */
	if (*program_invocation_name == '/')
		note(program_invocation_name, false, TRACE_STARTED);
}

static void *find_next(void *_Atomic *known, const char *name)
{
	if (!*known)
		*known = dlsym(RTLD_NEXT, name);
	return *known;
}

/* A record cannot tell where a way from another directory leads. */
static bool is_known(int parent, const char *path)
{
	return parent == AT_FDCWD || (path && *path == '/');
}

/* A JVM takes user.home from there, and not from HOME. */
static struct passwd *give_home(struct passwd *user)
{
	if (user && home && user->pw_uid == getuid())
		user->pw_dir = home;
	return user;
}

static mode_t take_mode(int flags, va_list *rest)
{
	return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(*rest, mode_t) : 0;
}

static void note_open(const char *path, int flags, int fd)
{
	struct stat status;

	if (fd >= 0 && (flags & O_ACCMODE) == O_RDWR && fstat(fd, &status) == 0 &&
	    trace_is_database(&status))
		note(path, false, TRACE_READ);
	note(path, fd < 0, trace_mark_of_open(flags));
}

/* To open a directory is not to list it: every JVM opens the one that it works in. */
static void note_listing(DIR *directory)
{
	char link[32], path[PATH_MAX];
	int error = errno;
	ssize_t length;

	if (!trace || telldir(directory) != 0)
		return;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", dirfd(directory));
	length = readlink(link, path, sizeof(path) - 1);
	path[length < 0 ? 0 : length] = '\0';
	errno = error;
	note(path, false, TRACE_LISTED);
}

/* Declares `real`, whose `call` is the C library's function NAME. */
#define REAL(name)                               \
	static void *_Atomic known;              \
	const union {                            \
		void *address;                   \
		__typeof__(traced_##name) *call; \
	} real = { find_next(&known, #name) }

/* The function NAME does what the C library's does, and then notes its argument `path`. */
#define TRACED(type, name, parameters, arguments, has_failed, mark) \
	type traced_##name parameters __asm__(#name);               \
	type traced_##name parameters                               \
	{                                                           \
		REAL(name);                                         \
		type result = real.call arguments;                  \
                                                                    \
		note(path, has_failed, mark);                       \
		return result;                                      \
	}

#define OPEN(name, parameters, arguments, is_noted)             \
	int traced_##name parameters __asm__(#name);            \
	int traced_##name parameters                            \
	{                                                       \
		REAL(name);                                     \
		va_list rest;                                   \
		mode_t mode;                                    \
		int fd;                                         \
                                                                \
		va_start(rest, flags);                          \
		mode = take_mode(flags, &rest);                 \
		va_end(rest);                                   \
		fd = real.call arguments;                       \
		note_open((is_noted) ? path : NULL, flags, fd); \
		return fd;                                      \
	}
#define OPEN_HERE(name) OPEN(name, (const char *path, int flags, ...), (path, flags, mode), true)
#define OPEN_AT(name)                                                                           \
	OPEN(name, (int parent, const char *path, int flags, ...), (parent, path, flags, mode), \
	     is_known(parent, path))
#define OPEN_FORTIFIED(name)                                                        \
	TRACED(int, name, (const char *path, int flags), (path, flags), result < 0, \
	       trace_mark_of_open(flags))
#define FOPEN(name)                                                                       \
	TRACED(void *, name, (const char *path, const char *mode), (path, mode), !result, \
	       *mode == 'r' ? TRACE_READ : TRACE_WRITTEN)
#define STAT(name) \
	TRACED(int, name, (const char *path, void *status), (path, status), result < 0, TRACE_FOUND)
#define XSTAT(name)                                                                               \
	TRACED(int, name, (int version, const char *path, void *status), (version, path, status), \
	       result < 0, TRACE_FOUND)

#define READDIR(name)                                       \
	void *traced_##name(DIR *directory) __asm__(#name); \
	void *traced_##name(DIR *directory)                 \
	{                                                   \
		REAL(name);                                 \
                                                            \
		note_listing(directory);                    \
		return real.call(directory);                \
	}

#define START(name, parameters, arguments)                    \
	int traced_##name parameters __asm__(#name);          \
	int traced_##name parameters                          \
	{                                                     \
		REAL(name);                                   \
		bool is_watched = watch(path);                \
		int result = real.call arguments;             \
                                                              \
		if (!is_watched && result != 0)               \
			note(path, false, TRACE_NOT_STARTED); \
		return result;                                \
	}
#define EXEC(name) START(name, (const char *path, char *const *argv), (path, argv))
#define EXEC_WITH(name) \
	START(name, (const char *path, char *const *argv, char *const *envp), (path, argv, envp))
#define SPAWN(name)                                                                        \
	START(name,                                                                        \
	      (pid_t * pid, const char *path, const void *actions, const void *attributes, \
	       char *const *argv, char *const *envp),                                      \
	      (pid, path, actions, attributes, argv, envp))

int traced_dlclose(void *library) __asm__("dlclose");
int traced_dlclose(void *library)
{
	REAL(dlclose);

	note_libraries();
	return real.call(library);
}

/* dlsym() may give an old version of it, which takes no null buffer. */
char *traced_realpath(const char *path, char *buffer) __asm__("realpath");
char *traced_realpath(const char *path, char *buffer)
{
	REAL(realpath);
	char own[PATH_MAX];
	char *result = real.call(path, buffer ? buffer : own);

	note(path, false, result ? TRACE_RESOLVED : TRACE_NOTHING);
	return !result || buffer ? result : strdup(own);
}

struct passwd *traced_getpwuid(uid_t id) __asm__("getpwuid");
struct passwd *traced_getpwuid(uid_t id)
{
	REAL(getpwuid);

	return give_home(real.call(id));
}

int traced_getpwuid_r(uid_t id, struct passwd *user, char *buffer, size_t size,
		      struct passwd **found) __asm__("getpwuid_r");
int traced_getpwuid_r(uid_t id, struct passwd *user, char *buffer, size_t size,
		      struct passwd **found)
{
	REAL(getpwuid_r);
	int error = real.call(id, user, buffer, size, found);

	give_home(error ? NULL : *found);
	return error;
}

EXEC(execv)
EXEC(execvp)
EXEC_WITH(execve)
EXEC_WITH(execvpe)
SPAWN(posix_spawn)
SPAWN(posix_spawnp)
OPEN_HERE(open)
OPEN_HERE(open64)
OPEN_FORTIFIED(__open_2)
OPEN_FORTIFIED(__open64_2)
OPEN_AT(openat)
OPEN_AT(openat64)
FOPEN(fopen)
FOPEN(fopen64)
READDIR(readdir)
READDIR(readdir64)
STAT(stat)
STAT(stat64)
STAT(lstat)
STAT(lstat64)
XSTAT(__xstat64)
XSTAT(__lxstat64)
TRACED(char *, __realpath_chk, (const char *path, char *buffer, size_t size), (path, buffer, size),
       false, result ? TRACE_RESOLVED : TRACE_NOTHING)
TRACED(int, mkdir, (const char *path, mode_t mode), (path, mode), result < 0, TRACE_MADE)
TRACED(int, rename, (const char *old, const char *path), (old, path), result < 0, TRACE_WRITTEN)
TRACED(int, access, (const char *path, int mode), (path, mode), result < 0, TRACE_FOUND)
TRACED(void *, opendir, (const char *path), (path), !result, TRACE_READ)
TRACED(int, statx, (int parent, const char *path, int flags, unsigned mask, void *status),
       (parent, path, flags, mask, status), result < 0 && is_known(parent, path),
       is_known(parent, path) ? TRACE_FOUND : TRACE_NOTHING)

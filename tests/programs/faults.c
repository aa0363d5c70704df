/*
 * A preloaded library that makes one call go wrong. JVMDB_FAULT is "KIND N EFFECT": the Nth call of
 * that kind fails, or with the effect "kill" ends the process. It then writes the name of the
 * program or library that made the call to descriptor 9. A JVM that inherits it is left alone.
 */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	REPORT = 9
};

static const char *plan = "";
static long victim;
static atomic_long calls;

__attribute__((constructor)) static void read_plan(void)
{
	const char *text = getenv("JVMDB_FAULT");

	if (text && strchr(text, ' ') && strstr(program_invocation_short_name, "jvmdb")) {
		victim = strtol(strchr(text, ' '), NULL, 10);
		plan = text;
	}
}

static bool fails(const char *kind, int error, const void *caller)
{
	Dl_info info = { .dli_fname = "unknown" };

	if (strncmp(plan, kind, strlen(kind)) != 0 || ++calls != victim)
		return false;
	dladdr(caller, &info);
	syscall(SYS_write, REPORT, info.dli_fname, strlen(info.dli_fname));
	if (strstr(plan, "kill"))
		kill(getpid(), SIGKILL);
	errno = error;
	return true;
}

#define FAILS(kind, error) fails(kind, error, __builtin_return_address(0))

/* clang-format off */
#define WRAP(kind, error, type, name, parameters, arguments)                    \
	type wrapped_##name parameters __asm__(#name);                          \
	type wrapped_##name parameters                                          \
	{                                                                       \
		type (*real) parameters = dlsym(RTLD_NEXT, #name);              \
                                                                                \
		return FAILS(kind, error) ? -1 : real arguments;                \
	}

/* dlsym() allocates, so these go to the C library's other names for them. */
#define WRAP_ALLOCATOR(name, parameters, arguments)                             \
	void *real_##name parameters __asm__("__libc_" #name);                  \
	void *wrapped_##name parameters __asm__(#name);                         \
	void *wrapped_##name parameters                                         \
	{                                                                       \
		return FAILS("allocate", ENOMEM) ? NULL : real_##name arguments; \
	}

WRAP("write", ENOSPC, ssize_t, write, (int a, const void *b, size_t c), (a, b, c))
WRAP("write", ENOSPC, ssize_t, pwrite64, (int a, const void *b, size_t c, off64_t d), (a, b, c, d))
WRAP("lock", ENOLCK, int, flock, (int a, int b), (a, b))
WRAP("fsync", EIO, int, fsync, (int a), (a))
WRAP("fsync", EIO, int, syncfs, (int a), (a))
WRAP("rename", EIO, int, rename, (const char *a, const char *b), (a, b))
WRAP("rename", EIO, int, renameat, (int a, const char *b, int c, const char *d), (a, b, c, d))
WRAP(a == SYS_renameat2 ? "rename" : "none", EIO, long, syscall, (long a, long b, long c, long d, long e, long f, long g), (a, b, c, d, e, f, g))
WRAP("rename", EIO, int, link, (const char *a, const char *b), (a, b))
WRAP("rename", EIO, int, linkat, (int a, const char *b, int c, const char *d, int e), (a, b, c, d, e))
WRAP("unlink", EIO, int, unlink, (const char *a), (a))
WRAP("unlink", EIO, int, unlinkat, (int a, const char *b, int c), (a, b, c))
WRAP("unlink", EIO, int, remove, (const char *a), (a))
WRAP("unlink", EIO, int, rmdir, (const char *a), (a))
WRAP_ALLOCATOR(malloc, (size_t a), (a))
WRAP_ALLOCATOR(calloc, (size_t a, size_t b), (a, b))
WRAP_ALLOCATOR(realloc, (void *a, size_t b), (a, b))
/* clang-format on */

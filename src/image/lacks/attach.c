#include "image/lacks/attach.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The plain calls, here and below, are those that the library stands in for. */
static bool is_traced(void)
{
	char status[512] = "";
	int fd = (int)syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/status",
			      O_RDONLY | O_CLOEXEC);
	bool is_read = fd >= 0 && read(fd, status, sizeof(status) - 1) > 0;

	if (fd >= 0)
		close(fd);
	return is_read && !strstr(status, "\nTracerPid:\t0\n");
}

static bool run(char *const *argv)
{
	int status = -1;
	/* A JVM is too large to fork. NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork) */
	pid_t child = vfork();

	if (child == 0)
		/* NOLINTNEXTLINE(clang-analyzer-unix.Vfork) */
		_exit((int)syscall(SYS_execve, argv[0], argv, (char *[]){ NULL }));
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	return status == 0;
}

bool watcher_attach(const char *watcher, const char *trace)
{
	char thread[16];
	int error = errno;
	bool is_attached = is_traced();

	if (!is_attached && watcher) {
		snprintf(thread, sizeof(thread), "%ld", syscall(SYS_gettid));
		/* Yama would let only an ancestor attach. */
		prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
		is_attached = run((char *[]){ (char *)watcher, thread, (char *)trace, NULL });
		prctl(PR_SET_PTRACER, 0, 0, 0, 0);
	}
	errno = error;
	return is_attached;
}

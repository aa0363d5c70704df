#include "image/lacks/attach.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "image/lacks/records.h"

#define TRACER_FIELD "\nTracerPid:"

struct proc_text {
	char text[512];
};

/* The plain calls, here and below, are those that the library stands in for. */
static struct proc_text read_proc(const char *path)
{
	struct proc_text content = { "" };
	int fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return content;
	if (read(fd, content.text, sizeof(content.text) - 1) < 0)
		content.text[0] = '\0';
	close(fd);
	return content;
}

/* Any other tracer, such as a debugger, keeps a watcher out. */
static bool is_watched(void)
{
	struct proc_text content = read_proc("/proc/thread-self/status");
	const char *field = strstr(content.text, TRACER_FIELD);
	char path[48];

	snprintf(path, sizeof(path), "/proc/%ld/comm",
		 field ? strtol(field + strlen(TRACER_FIELD), NULL, 10) : 0);
	content = read_proc(path);
	return strcmp(content.text, WATCHER_PROGRAM "\n") == 0;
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
	bool is_attached = is_watched();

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

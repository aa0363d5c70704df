#include "base/background.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/context.h"
#include "base/file.h"
#include "base/process.h"

enum {
	/* At the very lowest, a busy machine would starve the work until its time limit. */
	NICENESS = 10,
	/* For ioprio_set(2), which the C library does not declare: best effort, last in line. */
	IO_PROCESS = 1,
	IO_LOWEST = 2 << 13 | 7,
};

static int drop_descriptors(int *const *keep)
{
	int next = STDERR_FILENO + 1;
	int beyond = next;

	/* They first go past the numbers that they are to get. */
	for (size_t i = 0; keep[i]; i++)
		beyond++;
	for (size_t i = 0; keep[i]; i++)
		*keep[i] = fcntl(*keep[i], F_DUPFD_CLOEXEC, beyond);
	for (size_t i = 0; keep[i]; i++)
		if ((*keep[i] = dup3(*keep[i], next++, O_CLOEXEC)) < 0)
			return last_error();

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		close(fd);
		if (open("/dev/null", O_RDWR) != fd)
			return last_error();
	}
	return close_descriptors(beyond);
}

void signals_reset(void)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static bool lower_priority(const void *unused)
{
	(void)unused;
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
	syscall(SYS_ioprio_set, IO_PROCESS, 0, IO_LOWEST);
	return true;
}

void background_step_back(void)
{
	if (process_may_call(lower_priority))
		lower_priority(NULL);
}

static void set_own(const char *path, int value)
{
	_cleanup_close_ int fd = open(path, O_WRONLY | O_CLOEXEC);

	dprintf(fd, "%d", value);
}

static void work_in_background(void (*work)(void *data), void *data)
{
	/* When memory runs out, the kernel is to take this process, and not the one that it works
	 * for. */
	set_own("/proc/self/oom_score_adj", 1000);
	/* The kernel may share out the CPU among sessions first. */
	set_own("/proc/self/autogroup", NICENESS);
	background_step_back();
	work(data);
	_exit(0);
}

int background_fork(void (*work)(void *data), void *data, int *const *keep)
{
	pid_t child = fork();

	if (child != 0)
		return child < 0 ? last_error() : 0;
	signals_reset();
	if (drop_descriptors(keep) >= 0)
		work_in_background(work, data);
	_exit(1);
}

int background_start(void (*work)(void *data), void *data, int *const *keep)
{
	pid_t child = fork();
	int status = 0;

	if (child < 0)
		return last_error();
	/* The caller waits for this much, so no pipe of its own is held once it goes on. */
	if (child == 0) {
		setsid();
		_exit(drop_descriptors(keep) < 0 || background_fork(work, data, keep) < 0);
	}
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	return status == 0 ? 0 : -EAGAIN;
}

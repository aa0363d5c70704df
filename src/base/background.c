#include "base/background.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "base/context.h"
#include "base/file.h"
#include "base/text.h"

enum {
	/* At the very lowest, a busy machine would starve the work until its time limit. */
	NICENESS = 10,
	/* For ioprio_set(2), which the C library does not declare: best effort, last in line. */
	IO_PROCESS = 1,
	IO_LOWEST = 2 << 13 | 7,
	POLLS_PER_SECOND = 20,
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

static int detach(int *const *keep)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	return drop_descriptors(keep);
}

/* When memory runs out, the kernel is to take this process, and not the one that it works for. */
static void offer_to_die_first(void)
{
	_cleanup_close_ int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

	dprintf(fd, "1000");
}

int background_start(void (*work)(void *data), void *data, int *const *keep)
{
	pid_t child = fork();
	int status = 0;

	if (child < 0)
		return last_error();
	if (child == 0) {
		/* The caller waits for this much, so no pipe of its own is held once it goes on. */
		child = detach(keep) < 0 ? -1 : fork();
		if (child == 0) {
			setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
			syscall(SYS_ioprio_set, IO_PROCESS, 0, IO_LOWEST);
			offer_to_die_first();
			work(data);
		}
		_exit(child < 0);
	}
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	return status == 0 ? 0 : -EAGAIN;
}

/* A process whose parent has yet to collect it has ended too. */
static bool has_ended(const char *stat_path)
{
	_cleanup_close_ int fd = open(stat_path, O_RDONLY | O_CLOEXEC);
	char text[128] = "";
	const char *name_end;

	if (fd < 0 || read(fd, text, sizeof(text) - 1) <= 0)
		return true;
	name_end = strrchr(text, ')');
	return name_end && starts_with(name_end, ") Z");
}

int background_await(pid_t process, unsigned seconds)
{
	const struct timespec pause = { .tv_nsec = 1000000000 / POLLS_PER_SECOND };
	_cleanup_free_ char *stat_path = text_format("/proc/%ld/stat", (long)process);

	if (!stat_path)
		return -ENOMEM;
	for (uint64_t polls = 0; polls < (uint64_t)seconds * POLLS_PER_SECOND; polls++) {
		if (has_ended(stat_path))
			return 0;
		nanosleep(&pause, NULL);
	}
	return -ETIMEDOUT;
}

#include "base/confine.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/context.h"

/* Debian reserves these and gives none out; systemd's dynamic users end below them. */
enum {
	FIRST_SPARE_ID = 65520,
	LAST_SPARE_ID = 65533,
};

int confine_spare_id(struct confinement *confinement)
{
	for (id_t id = FIRST_SPARE_ID; id <= LAST_SPARE_ID; id++) {
		if (!getpwuid(id) && !getgrgid(id)) {
			confinement->user = confinement->group = id;
			return 0;
		}
	}
	return -EUSERS;
}

static int enter(const struct confinement *confinement)
{
	int null = open("/dev/null", O_RDWR);
	sigset_t none;

	if (null < 0 || dup2(null, STDIN_FILENO) < 0 || dup2(null, STDOUT_FILENO) < 0 ||
	    setsid() < 0 || chdir("/") < 0)
		return last_error();
	if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) < 0)
		return last_error();
	if (confinement->user != geteuid() &&
	    (setgroups(0, NULL) < 0 || setgid(confinement->group) < 0 ||
	     setuid(confinement->user) < 0))
		return -EPERM;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGALRM, SIG_DFL);
	alarm(confinement->time_limit);
	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ? last_error() : 0;
}

int confine_run(const struct confinement *confinement, int (*work)(void *data), void *data)
{
	siginfo_t end = { 0 };
	pid_t child;

	signal(SIGCHLD, SIG_DFL);
	child = fork();
	if (child < 0)
		return last_error();
	if (child == 0) {
		int r = enter(confinement);

		_exit(-(r < 0 ? r : work(data)));
	}

	/* Until the child is reaped, no other group can take its number. */
	while (waitid(P_PID, (id_t)child, &end, WEXITED | WNOWAIT) < 0 && errno == EINTR)
		;
	kill(-child, SIGKILL);
	waitpid(child, NULL, 0);
	if (end.si_code == CLD_EXITED)
		return -end.si_status;
	return end.si_status == SIGALRM ? -ETIME : -ECHILD;
}

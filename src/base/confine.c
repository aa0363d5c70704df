#include "base/confine.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/file.h"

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
	int r;

	if (null < 0 || dup2(null, STDIN_FILENO) < 0 || dup2(null, STDOUT_FILENO) < 0 ||
	    setsid() < 0 || chdir("/") < 0)
		return last_error();
	r = close_descriptors(STDERR_FILENO + 1);
	if (r < 0)
		return r;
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

/* SIGNALS is blocked. One that asks us to stop is raised again, to take effect later. */
static int supervise(pid_t child, const sigset_t *signals)
{
	siginfo_t end = { 0 };
	int number = SIGCHLD;

	/* Until the child is reaped, no other group can take its number. */
	while (waitid(P_PID, (id_t)child, &end, WEXITED | WNOWAIT | WNOHANG) == 0 &&
	       end.si_pid == 0 && ((number = sigwaitinfo(signals, NULL)) == SIGCHLD || number < 0))
		;
	kill(-child, SIGKILL);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	if (number > 0 && number != SIGCHLD)
		raise(number);
	if (end.si_code == CLD_EXITED)
		return -end.si_status;
	return end.si_status == SIGALRM ? -ETIME : -ECHILD;
}

int confine_run(const struct confinement *confinement, int (*work)(void *data, struct cause *cause),
		void *data, struct cause *cause)
{
	struct cause *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	sigset_t signals, old_mask;
	pid_t child;
	int r;

	if (shared == MAP_FAILED)
		return last_error();
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &old_mask);
	child = fork();
	if (child == 0) {
		r = enter(confinement);
		_exit(-(r < 0 ? r : work(data, shared)));
	}
	r = child < 0 ? last_error() : supervise(child, &signals);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);

	cause_format(cause, "%.*s", (int)sizeof(shared->text) - 1, shared->text);
	munmap(shared, sizeof(*shared));
	return r;
}

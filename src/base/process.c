#include "base/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

#include "base/context.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#define SELF "/proc/self/exe"

int process_exec(char *const *argv)
{
	execv(argv[0], argv);
	return last_error();
}

int environment_set(struct strings *environment, const char *assignment)
{
	size_t length = strcspn(assignment, "=") + 1;

	for (size_t i = 0; i < environment->count; i++) {
		if (strncmp(environment->items[i], assignment, length) != 0)
			continue;
		free(environment->items[i]);
		environment->items[i] = strdup(assignment);
		return environment->items[i] ? 0 : -ENOMEM;
	}
	return strings_add(environment, assignment);
}

/* OUTPUT is a descriptor, or -1. The child starts with the signals of MASK blocked. */
static int spawn(const struct process *process, int output, const sigset_t *mask, pid_t *child)
{
	_cleanup_(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
	_cleanup_(posix_spawnattr_destroy) posix_spawnattr_t attributes;

	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, mask);
	posix_spawnattr_setflags(&attributes,
				 POSIX_SPAWN_SETSIGMASK |
					 (process->is_apart ? POSIX_SPAWN_SETPGROUP : 0));
	if (output >= 0 &&
	    (posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) != 0 ||
	     posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) != 0))
		return -ENOMEM;
	if ((output >= 0 || process->is_apart) &&
	    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) != 0)
		return -ENOMEM;
	return -posix_spawn(child, process->argv[0], &actions, &attributes, process->argv,
			    process->environment ? process->environment : environ);
}

static time_t seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

int process_exit_status(int status)
{
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* SIGNALS, which holds SIGCHLD, is blocked. */
static int supervise(pid_t child, const sigset_t *signals, const struct process *process)
{
	const struct timespec tick = { .tv_nsec = 100000000 };
	time_t start = seconds_now();
	bool interrupted = false;
	bool late = false;
	int status = 0;
	pid_t ended;

	while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
		siginfo_t info;
		int number = sigtimedwait(signals, &info, &tick);

		/* What the terminal sends has reached the child already. */
		if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
			kill(child, number);
		interrupted |= number > 0 && number != SIGCHLD && number != SIGQUIT;
		late = process->time_limit > 0 &&
		       seconds_now() - start > (time_t)process->time_limit;
		if (late || (process->must_stop && process->must_stop()))
			kill(child, SIGKILL);
	}
	if (ended < 0)
		return last_error();
	if (interrupted && process->is_interruptible)
		return -EINTR;
	return late && !WIFEXITED(status) ? -ETIME : process_exit_status(status);
}

void process_hold_signals(struct held_signals *signals)
{
	static const int handled[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	const struct sigaction usual = { .sa_handler = SIG_DFL };

	sigemptyset(&signals->held);
	sigaddset(&signals->held, SIGCHLD);
	for (size_t i = 0; i < ARRAY_SIZE(handled); i++) {
		struct sigaction action;

		/* One that is ignored, as under nohup, would arrive once it is blocked. */
		if (sigaction(handled[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&signals->held, handled[i]);
	}
	/* An inherited SIG_IGN would discard the child's status. */
	sigaction(SIGCHLD, &usual, &signals->old_action);
	sigprocmask(SIG_BLOCK, &signals->held, &signals->old_mask);
}

void process_release_signals(const struct held_signals *signals)
{
	sigprocmask(SIG_SETMASK, &signals->old_mask, NULL);
	sigaction(SIGCHLD, &signals->old_action, NULL);
}

int process_start(const struct process *process, const struct held_signals *signals, pid_t *child)
{
	return spawn(process, -1, &signals->old_mask, child);
}

static int spawn_and_wait(const struct process *process, int output)
{
	struct held_signals signals;
	pid_t child;
	int r;

	process_hold_signals(&signals);
	r = spawn(process, output, &signals.old_mask, &child);
	if (r == 0)
		r = supervise(child, &signals.held, process);
	process_release_signals(&signals);
	return r;
}

void process_fix_addresses(bool fixed)
{
	unsigned long now = (unsigned)personality(UINT32_MAX);

	personality(fixed ? now | ADDR_NO_RANDOMIZE : now & ~(unsigned long)ADDR_NO_RANDOMIZE);
}

int process_run(const struct process *process)
{
	_cleanup_file_ struct file output = FILE_CLOSED;
	struct stat written;
	int status;
	int r;

	if (!process->output)
		return spawn_and_wait(process, -1);

	/* Unlike a pipe, a file needs no reader while the child runs. */
	output.fd = memfd_create("output", MFD_CLOEXEC);
	if (output.fd < 0)
		return last_error();
	status = spawn_and_wait(process, output.fd);
	if (fstat(output.fd, &written) < 0)
		return last_error();
	output.size = (uint64_t)written.st_size;
	r = file_append_to(&output, 0, output.size, process->output);
	return r < 0 ? r : status;
}

bool process_try(bool (*attempt)(const void *data), const void *data, unsigned milliseconds)
{
	const struct sigaction usual = { .sa_handler = SIG_DFL };
	struct sigaction old_action;
	int status = -1;
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	sigaction(SIGCHLD, &usual, &old_action);
	child = fork();
	if (child == 0) {
		/* It is to leave no core file, and not to complain. */
		prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
		dup2(ends[1], STDOUT_FILENO);
		close_descriptors(STDERR_FILENO);
		_exit(!attempt(data));
	}
	close(ends[1]);
	if (child > 0 &&
	    poll(&(struct pollfd){ .fd = ends[0] }, 1, milliseconds ? (int)milliseconds : -1) == 0)
		kill(child, SIGKILL);
	else if (child > 0)
		waitpid(child, &status, 0);
	close(ends[0]);
	sigaction(SIGCHLD, &old_action, NULL);
	return status == 0;
}

static bool can_load(const void *names)
{
	void *handle = dlopen(((const char *const *)names)[0], RTLD_NOW);

	return handle && dlsym(handle, ((const char *const *)names)[1]);
}

bool process_can_load(const char *library, const char *symbol)
{
	return process_try(can_load, (const char *[]){ library, symbol }, 0);
}

bool process_may_call(bool (*attempt)(const void *unused))
{
	return prctl(PR_GET_SECCOMP, 0, 0, 0, 0) <= 0 || process_try(attempt, NULL, 0);
}

int process_installed_path(const char *directory, const char *name, char **out)
{
	_cleanup_free_ char *program = realpath(SELF, NULL);
	_cleanup_free_ char *wanted = NULL;
	_cleanup_free_ char *bin = NULL;
	_cleanup_free_ char *way = NULL;

	if (!program)
		return last_error();
	bin = path_directory(program);
	wanted = path_join(directory, name);
	way = wanted ? path_relative(JVMDB_BINDIR, wanted) : NULL;
	*out = bin && way ? path_absolute(bin, way) : NULL;
	return *out ? 0 : -ENOMEM;
}

int process_own_path(bool under_root, char **out)
{
	if (!under_root)
		return process_installed_path(JVMDB_BINDIR, PACKAGE_NAME, out);
	*out = path_join(JVMDB_BINDIR, PACKAGE_NAME);
	return *out ? 0 : -ENOMEM;
}

bool process_is_self(const char *path)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	struct stat other;
	struct stat self;

	if (!real)
		return false;
	return streq(path_name(real), PACKAGE_NAME) ||
	       (stat(real, &other) == 0 && stat(SELF, &self) == 0 && other.st_dev == self.st_dev &&
		other.st_ino == self.st_ino);
}

int process_descriptor_path(int fd, char **out)
{
	/* /proc may count processes in another namespace than getpid() does. */
	_cleanup_free_ char *self = realpath("/proc/self", NULL);

	if (!self)
		return last_error();
	*out = text_format("%s/fd/%d", self, fd);
	return *out ? 0 : -ENOMEM;
}

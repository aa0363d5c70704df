#include "base/scratch.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#define PREFIX "jvmdb-scratch-"
/* Set once the directory is locked, so that one with this mode and no lock is abandoned. */
#define IN_USE (S_ISVTX | S_IRWXU)

static const int stop_signals[] = { SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM };

static void remove_abandoned(const char *parent)
{
	_cleanup_strings_ struct strings names = { 0 };

	directory_list(parent, &names);
	for (size_t i = 0; i < names.count; i++) {
		_cleanup_free_ char *path = starts_with(names.items[i], PREFIX)
						    ? path_join(parent, names.items[i])
						    : NULL;
		_cleanup_close_ int fd = path ? tree_open(AT_FDCWD, path) : -1;
		struct stat status;

		if (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
		    (status.st_mode & (S_ISVTX | S_IRWXU | S_IRWXG | S_IRWXO)) == IN_USE &&
		    flock(fd, LOCK_EX | LOCK_NB) == 0)
			tree_remove(fd, path);
	}
}

int scratch_open(const struct context *ctx, struct scratch *scratch)
{
	const char *variable = getenv("TMPDIR");
	const char *wanted = variable && *variable ? variable : "/tmp";
	_cleanup_free_ char *parent = realpath(wanted, NULL);
	_cleanup_free_ char *path = parent ? path_join(parent, PREFIX "XXXXXX") : NULL;
	sigset_t signals;

	if (path && mkdtemp(path)) {
		sigemptyset(&signals);
		for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
			sigaddset(&signals, stop_signals[i]);
		sigprocmask(SIG_BLOCK, &signals, &scratch->old_mask);
		scratch->lock = tree_open(AT_FDCWD, path);
		scratch->path = TAKE_PTR(path);
	}
	if (!scratch->path || scratch->lock < 0 || flock(scratch->lock, LOCK_EX) < 0 ||
	    fchmod(scratch->lock, IN_USE) < 0) {
		int r = last_error();

		return log_error(ctx, r, "%s: cannot make a temporary directory: %s; set TMPDIR",
				 wanted, error_text(r));
	}
	remove_abandoned(parent);
	return 0;
}

void scratch_release(struct scratch *scratch)
{
	if (!scratch->path)
		return;
	tree_remove(scratch->lock, scratch->path);
	free(TAKE_PTR(scratch->path));
	closep(&scratch->lock);
	sigprocmask(SIG_SETMASK, &scratch->old_mask, NULL);
}

void scratch_allow_signals(const struct scratch *scratch)
{
	sigprocmask(SIG_SETMASK, &scratch->old_mask, NULL);
}

bool scratch_interrupted(void)
{
	sigset_t pending;

	sigpending(&pending);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++) {
		struct sigaction action;

		/* A blocked signal waits even if it is ignored, as under nohup. */
		if (sigismember(&pending, stop_signals[i]) == 1 &&
		    sigaction(stop_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			return true;
	}
	return false;
}

static int run_unblocked(const struct scratch *scratch, char *const *argv)
{
	sigset_t held;
	int r;

	if (scratch_interrupted())
		return -EINTR;
	sigprocmask(SIG_SETMASK, scratch->path ? &scratch->old_mask : NULL, &held);
	r = process_run(&(struct process){ .argv = argv });
	sigprocmask(SIG_SETMASK, &held, NULL);
	return r;
}

int scratch_run(const struct scratch *scratch, char *const *argv, struct buffer *output)
{
	_cleanup_free_ char *path = NULL;
	_cleanup_close_ int saved = -1;
	_cleanup_close_ int file = -1;
	int status;
	int r;

	if (!output)
		return run_unblocked(scratch, argv);

	path = path_join(scratch->path, ".output");
	if (!path)
		return -ENOMEM;
	file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	saved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (file < 0 || saved < 0 || dup2(file, STDOUT_FILENO) < 0)
		return last_error();
	status = run_unblocked(scratch, argv);
	r = dup2(saved, STDOUT_FILENO) < 0 ? last_error() : file_load(path, SIZE_MAX / 2, output);
	return r < 0 ? r : status;
}

#include "base/atomic.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/path.h"
#include "base/process.h"
#include "base/temporary.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/trust.h"

/* What a temporary directory holds. */
#define NEW_TREE "new"

/* The kernel's flags for renameat2(). musl has neither their names nor the function. */
enum rename_manner {
	NO_REPLACE = 1,
	EXCHANGE = 2,
};

static int cannot_write(const struct context *ctx, int error, const char *target)
{
	return error == -ENOMEM
		       ? error
		       : log_error(ctx, error, "%s: cannot write: %s", target, error_text(error));
}

static int take(int fd, enum lock_manner manner)
{
	struct flock whole = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	struct flock holder = whole;

	if (manner == LOCK_WAIT)
		return flock(fd, LOCK_EX) < 0 ? last_error() : 0;
	if (manner == LOCK_HOLDER_EVICT && fcntl(fd, F_GETLK, &holder) == 0 &&
	    holder.l_type != F_UNLCK && holder.l_pid > 0)
		kill(holder.l_pid, SIGTERM);
	if (fcntl(fd, manner == LOCK_HOLDER_TRY ? F_SETLK : F_SETLKW, &whole) == 0)
		return 0;
	return errno == EAGAIN || errno == EACCES ? -EBUSY : last_error();
}

/* The first name that no other user has taken. It is for the caller to free; NULL is -ENOMEM. */
static char *lock_path(const char *target)
{
	for (unsigned taken = 0;; taken++) {
		char suffix[32];
		struct stat status;
		char *path;

		snprintf(suffix, sizeof(suffix), taken > 0 ? "lock-%u" : "lock", taken);
		path = hidden_sibling(target, suffix);
		if (!path || lstat(path, &status) < 0 || !is_planted(path, &status))
			return path;
		free(path);
	}
}

/*
 * Gives -EAGAIN if the name has changed hands. The lock is a private file and not the directory,
 * which any reader could lock to hold up an install for ever.
 */
static int lock_file(const char *path, enum lock_manner manner, struct lock *lock)
{
	const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
	_cleanup_close_ int fd = open(path, flags | O_CREAT | O_EXCL, 0600);
	bool made = fd >= 0;
	struct stat held;
	struct stat named;
	int r;

	if (!made && errno != EEXIST)
		return last_error();
	if (!made && (fd = open(path, flags)) < 0) {
		r = last_error();
		return r == -ENOENT || lstat(path, &named) < 0 || is_planted(path, &named) ? -EAGAIN
											   : r;
	}
	if (fstat(fd, &held) < 0)
		return last_error();
	r = made || !is_planted(path, &held) ? take(fd, manner) : -EAGAIN;
	if (r < 0)
		return r;
	/* The last holder unlinks the file, and those who waited on it start again. */
	if (lstat(path, &named) < 0 || named.st_dev != held.st_dev || named.st_ino != held.st_ino)
		return -EAGAIN;
	lock->fd = take_fd(&fd);
	lock->owner = held.st_uid;
	return 0;
}

int lock_take(const char *target, enum lock_manner manner, struct lock *lock)
{
	_cleanup_free_ char *copy = strdup(target);
	_cleanup_free_ char *path = NULL;
	int r;

	do {
		free(path);
		path = lock_path(target);
		r = path && copy ? lock_file(path, manner, lock) : -ENOMEM;
	} while (r == -EAGAIN);
	if (r < 0)
		return r;
	lock->target = TAKE_PTR(copy);
	lock->path = TAKE_PTR(path);
	return temporaries_remove(target, lock->owner);
}

int lock_acquire(const struct context *ctx, const char *target, struct lock *lock)
{
	int r = lock_take(target, LOCK_WAIT, lock);

	return r < 0 ? cannot_write(ctx, r, target) : 0;
}

void lock_release(struct lock *lock)
{
	if (!lock->path)
		return;
	unlink(lock->path);
	close(lock->fd);
	free(lock->path);
	free(lock->target);
	*lock = (struct lock){ 0 };
}

bool lock_exists(const char *target)
{
	_cleanup_free_ char *path = lock_path(target);

	return !path || file_exists(path);
}

int lock_tidy(const struct context *ctx, const char *target)
{
	_cleanup_lock_ struct lock lock = { 0 };

	return lock_exists(target) ? lock_acquire(ctx, target, &lock) : 0;
}

int atomic_open(const struct context *ctx, const struct lock *lock, mode_t mode,
		struct atomic_file *file)
{
	_cleanup_free_ char *temporary = temporary_name(lock->target);
	int fd;

	if (!temporary)
		return -ENOMEM;
	fd = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0)
		return cannot_write(ctx, last_error(), lock->target);

	*file = (struct atomic_file){
		.target = lock->target,
		.temporary = TAKE_PTR(temporary),
		.output.fd = fd,
	};
	return fchmod(fd, mode) < 0 ? cannot_write(ctx, last_error(), lock->target) : 0;
}

/* FROM is a path from the open directory PARENT. MANNER is 0 for a rename that replaces. */
static int rename_durably(int parent, const char *from, const char *to, enum rename_manner manner)
{
	_cleanup_free_ char *directory = path_directory(to);
	_cleanup_close_ int fd = -1;
	long result;

	if (!directory)
		return -ENOMEM;
	fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return last_error();
	result = manner ? syscall(SYS_renameat2, parent, from, AT_FDCWD, to, manner)
			: renameat(parent, from, AT_FDCWD, to);
	/* NFS knows no flags. There too, a directory takes the place of none but an empty one. */
	if (result < 0 && errno == EINVAL && manner == NO_REPLACE)
		return file_exists(to) ? -EEXIST : rename_durably(parent, from, to, 0);
	return result < 0 || fsync(fd) < 0 ? last_error() : 0;
}

int atomic_rename(const char *from, const char *to)
{
	return rename_durably(AT_FDCWD, from, to, 0);
}

int atomic_rename_new(const char *from, const char *to)
{
	return rename_durably(AT_FDCWD, from, to, NO_REPLACE);
}

int atomic_commit(const struct context *ctx, struct atomic_file *file)
{
	int r = output_flush(&file->output);

	if (r < 0)
		return cannot_write(ctx, r, file->target);
	r = fsync(file->output.fd) < 0 ? last_error()
				       : atomic_rename(file->temporary, file->target);
	if (r < 0)
		return cannot_write(ctx, r, file->target);

	close(file->output.fd);
	free(TAKE_PTR(file->temporary));
	return 0;
}

void atomic_release(struct atomic_file *file)
{
	if (!file->temporary)
		return;
	unlink(file->temporary);
	close(file->output.fd);
	buffer_release(&file->output.pending);
	free(TAKE_PTR(file->temporary));
}

bool atomic_is_current(const struct lock *lock, struct pieces content)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	struct pieces old;
	struct stat status;
	bool equal = false;

	if (lstat(lock->target, &status) < 0 || S_ISLNK(status.st_mode) ||
	    (status.st_uid != 0 && is_planted(lock->target, &status)) ||
	    mapping_open(lock->target, &file) < 0)
		return false;
	old = pieces_mapped(&file);
	pieces_compare(&old, &content, &equal, NULL);
	return equal;
}

int atomic_write(const struct context *ctx, const struct lock *lock, mode_t mode,
		 struct span content)
{
	_cleanup_atomic_ struct atomic_file file = { 0 };
	int r;

	if (atomic_is_current(lock, pieces_of(content)))
		return 0;

	r = atomic_open(ctx, lock, mode, &file);
	if (r < 0)
		return r;

	output_write(&file.output, content);
	return atomic_commit(ctx, &file);
}

int atomic_symlink(const struct context *ctx, const struct lock *lock, const char *text)
{
	_cleanup_free_ char *temporary = temporary_name(lock->target);
	int r;

	if (!temporary)
		return -ENOMEM;
	if (link_is(lock->target, text))
		return 0;
	r = symlink(text, temporary) < 0 ? last_error() : atomic_rename(temporary, lock->target);
	if (r >= 0)
		return 0;
	unlink(temporary);
	return cannot_write(ctx, r, lock->target);
}

int atomic_link(const struct context *ctx, const struct lock *lock, const char *existing)
{
	_cleanup_free_ char *temporary = temporary_name(lock->target);
	int r;

	if (!temporary)
		return -ENOMEM;
	r = linkat(AT_FDCWD, existing, AT_FDCWD, temporary, 0) < 0
		    ? last_error()
		    : atomic_rename(temporary, lock->target);
	/* A rename between two names of one file leaves both. */
	unlink(temporary);
	return r < 0 ? cannot_write(ctx, r, lock->target) : 0;
}

int file_remove(const struct context *ctx, const char *path)
{
	int r = unlink(path) < 0 && errno != ENOENT ? last_error() : 0;

	return r < 0 ? log_error(ctx, r, "%s: cannot remove: %s", path, error_text(r)) : 0;
}

/* Where another user could swap the name of the temporary, the path leads through its descriptor.
 */
static int find_path(struct atomic_directory *directory)
{
	_cleanup_free_ char *parent = NULL;
	_cleanup_free_ char *named = NULL;
	_cleanup_free_ char *held = NULL;
	struct cause cause;
	int r = path_locate(directory->temporary, &named);

	if (r < 0)
		return r;
	parent = path_directory(named);
	r = parent ? trust_check(parent, true, &cause) : -ENOMEM;
	if (r == -ENOMEM || (r < 0 && process_descriptor_path(directory->fd, &held) == -ENOMEM))
		return -ENOMEM;
	directory->path = path_join(held ? held : named, NEW_TREE);
	return directory->path ? 0 : -ENOMEM;
}

int atomic_directory_open(const struct context *ctx, const struct lock *lock,
			  struct atomic_directory *directory)
{
	_cleanup_free_ char *temporary = temporary_name(lock->target);
	int r = temporary ? temporary_directory_make(temporary, lock->owner) : -ENOMEM;

	if (r < 0)
		return cannot_write(ctx, r, lock->target);
	*directory = (struct atomic_directory){ lock->target, .temporary = TAKE_PTR(temporary),
						.fd = r };
	r = mkdirat(directory->fd, NEW_TREE, 0755) < 0 ||
			    fchmodat(directory->fd, NEW_TREE, 0755, 0) < 0
		    ? last_error()
		    : find_path(directory);
	return r < 0 ? cannot_write(ctx, r, lock->target) : 0;
}

static int already_exists(const struct context *ctx, const char *path)
{
	return log_error(ctx, -EEXIST, "%s: already exists; remove it, or choose another name",
			 path);
}

static int move_to_target(const struct atomic_directory *directory, enum rename_manner manner)
{
	_cleanup_close_ int fd = tree_open(directory->fd, NEW_TREE);
	int r = fd < 0 ? fd : tree_sync(fd);

	return r < 0 ? r : rename_durably(directory->fd, NEW_TREE, directory->target, manner);
}

int atomic_directory_commit(const struct context *ctx, struct atomic_directory *directory)
{
	int r = move_to_target(directory, NO_REPLACE);

	if (r == -EEXIST || r == -ENOTEMPTY)
		return already_exists(ctx, directory->target);
	return r < 0 ? cannot_write(ctx, r, directory->target) : 0;
}

/* PATH is where the tree that has or had the target's name is now. */
static int check_replaced(const struct context *ctx, const struct atomic_directory *directory,
			  const char *path, tree_check *check)
{
	struct stat status;

	if (lstat(path, &status) < 0)
		return cannot_write(ctx, last_error(), directory->target);
	if (is_planted(directory->target, &status))
		return log_error(ctx, -EPERM, "%s: it is another user's; choose another name",
				 directory->target);
	return S_ISDIR(status.st_mode) ? check(ctx, path) : already_exists(ctx, directory->target);
}

int atomic_directory_replace(const struct context *ctx, struct atomic_directory *directory,
			     tree_check *check)
{
	int r;

	if (!file_exists(directory->target))
		return atomic_directory_commit(ctx, directory);
	r = check_replaced(ctx, directory, directory->target, check);
	if (r < 0)
		return r;
	r = move_to_target(directory, EXCHANGE);
	if (r < 0)
		return cannot_write(ctx, r, directory->target);

	/* Something may have come in between. If that cannot go back, it stays where it is now. */
	r = check_replaced(ctx, directory, directory->path, check);
	if (r < 0 && rename_durably(directory->fd, NEW_TREE, directory->target, EXCHANGE) < 0) {
		fchmod(directory->fd, 0700);
		directory->kept = true;
		return log_error(ctx, r, "%s: what it held is now in %s", directory->target,
				 directory->temporary);
	}
	return r;
}

void atomic_directory_release(struct atomic_directory *directory)
{
	if (!directory->temporary)
		return;
	if (!directory->kept)
		tree_remove(directory->fd, directory->temporary);
	close(directory->fd);
	free(directory->temporary);
	free(directory->path);
	*directory = (struct atomic_directory){ 0 };
}

int new_directory_check(const struct context *ctx, const char *path)
{
	_cleanup_free_ char *trimmed = path_trim(path);

	if (!trimmed)
		return -ENOMEM;
	return file_exists(trimmed) ? already_exists(ctx, path) : 0;
}

int new_directory_open(const struct context *ctx, const char *path, struct new_directory *tree)
{
	_cleanup_free_ char *trimmed = path_trim(path);
	_cleanup_free_ char *target = NULL;
	int r = trimmed ? tree_make_parents(trimmed) : -ENOMEM;

	if (r >= 0)
		r = path_locate(trimmed, &target);
	if (r < 0)
		return cannot_write(ctx, r, path);
	r = lock_acquire(ctx, target, &tree->lock);
	return r < 0 ? r : atomic_directory_open(ctx, &tree->lock, &tree->directory);
}

void new_directory_release(struct new_directory *tree)
{
	atomic_directory_release(&tree->directory);
	lock_release(&tree->lock);
}

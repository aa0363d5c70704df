/*
 * Replacing a file so that readers, a second writer and a crash all see the old one or the new one.
 *
 * A writer of NAME holds .NAME.lock and works in .NAME.tmp-XXXXXX. Both exist only while it runs,
 * or after it was killed; taking the lock clears what a killed writer left. If another user has
 * taken the name of the lock, it is .NAME.lock-1, and so on.
 */
#pragma once

#include <sys/types.h>

#include "base/context.h"
#include "base/output.h"
#include "base/pieces.h"

/* A zeroed lock is not held. */
struct lock {
	char *target;
	char *path;
	int fd;
	uid_t owner; /* of the file, and so of what we make beside it, where a mount maps users */
};

#define _cleanup_lock_ _cleanup_(lock_release)

/* Waits for the right to write TARGET. */
int lock_acquire(const struct context *ctx, const char *target, struct lock *lock);

/* Those that let the holder be found exclude only each other, and a child does not share them. */
enum lock_manner {
	LOCK_WAIT,
	LOCK_HOLDER_WAIT,
	LOCK_HOLDER_TRY,   /* gives -EBUSY */
	LOCK_HOLDER_EVICT, /* asks the holder to end, and waits */
};

/* It does not log. */
int lock_take(const char *target, enum lock_manner manner, struct lock *lock);
void lock_release(struct lock *lock);
/* Whether a writer of TARGET is at work, or was killed. */
bool lock_exists(const char *target);
/* For one who need not write TARGET: clears what a killed writer left, if anything. */
int lock_tidy(const struct context *ctx, const char *target);

/* A zeroed one is not open. Releasing it before the commit leaves the target as it was. */
struct atomic_file {
	const char *target;
	char *temporary;
	struct output output;
};

#define _cleanup_atomic_ _cleanup_(atomic_release)

/* The file gets MODE whatever the umask. LOCK must outlive it. */
int atomic_open(const struct context *ctx, const struct lock *lock, mode_t mode,
		struct atomic_file *file);
int atomic_commit(const struct context *ctx, struct atomic_file *file);
void atomic_release(struct atomic_file *file);

/* Whether the locked file has CONTENT, which is in memory or mapped. */
bool atomic_is_current(const struct lock *lock, struct pieces content);
/* Gives the locked file this content. If it has it already, it is not touched. */
int atomic_write(const struct context *ctx, const struct lock *lock, mode_t mode,
		 struct span content);

/* Gives the locked name to the file or link at EXISTING as well, in place of what had it. */
int atomic_link(const struct context *ctx, const struct lock *lock, const char *existing);
/* Makes the locked name a symbolic link to TEXT. If it is that already, it is not touched. */
int atomic_symlink(const struct context *ctx, const struct lock *lock, const char *text);
/* Moves FROM over TO, and waits until the disk has the change. It does not log. */
int atomic_rename(const char *from, const char *to);
/* The same, but it gives -EEXIST if TO is there. */
int atomic_rename_new(const char *from, const char *to);

/* One that is not there is no error. */
int file_remove(const struct context *ctx, const char *path);

/* A directory to fill beside the locked name. Releasing it removes whatever is then at PATH. */
struct atomic_directory {
	const char *target;
	char *path;
	char *temporary; /* the directory that PATH is in */
	int fd;          /* of that */
	bool kept;
};

/* Fails, and logs why, unless the tree at PATH is of our making. */
typedef int tree_check(const struct context *ctx, const char *path);

#define _cleanup_atomic_directory_ _cleanup_(atomic_directory_release)

int atomic_directory_open(const struct context *ctx, const struct lock *lock,
			  struct atomic_directory *directory);
/* Syncs all of it and gives it the target's name, unless something else has that. */
int atomic_directory_commit(const struct context *ctx, struct atomic_directory *directory);
/* The same, but it takes the place of a tree of this user's that passes CHECK. */
int atomic_directory_replace(const struct context *ctx, struct atomic_directory *directory,
			     tree_check *check);
void atomic_directory_release(struct atomic_directory *directory);

/* The same, with its lock, for a path as the user gave it. A zeroed one is closed. */
struct new_directory {
	struct lock lock;
	struct atomic_directory directory;
};

/* It makes the directories above PATH. */
int new_directory_open(const struct context *ctx, const char *path, struct new_directory *tree);
/* Gives the error that a commit would for a name that is taken, before any work is done. */
int new_directory_check(const struct context *ctx, const char *path);
void new_directory_release(struct new_directory *tree);

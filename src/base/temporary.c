#include "base/temporary.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/random.h>

#include "base/context.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#define INFIX "tmp-"
/* Others may pass through it, as a dump with no privileges must. */
#define DIRECTORY_MODE (S_ISVTX | 0711)

enum {
	RANDOM_LETTERS = 6
};

char *hidden_sibling(const char *target, const char *suffix)
{
	const char *name = path_name(target);

	return text_format("%.*s.%s.%s", (int)(name - target), target, name, suffix);
}

char *temporary_name(const char *target)
{
	static const char letters[] =
		"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	char suffix[sizeof(INFIX) + RANDOM_LETTERS] = INFIX;
	uint64_t number = (uint64_t)getpid();

	/* Early in a boot there are no random bytes, and the process's number has to do. */
	if (getrandom(&number, sizeof(number), GRND_NONBLOCK) < 0)
		number ^= (uintptr_t)&number;
	for (size_t i = strlen(INFIX); i < sizeof(suffix) - 1; i++, number /= strlen(letters))
		suffix[i] = letters[number % strlen(letters)];
	return hidden_sibling(target, suffix);
}

static bool belongs_to(const struct stat *status, uid_t owner)
{
	return status->st_uid == owner || status->st_uid == geteuid();
}

static bool is_empty(int directory)
{
	_cleanup_strings_ struct strings names = { 0 };

	return directory_list_at(directory, ".", &names) >= 0 && names.count == 0;
}

int temporary_directory_make(const char *path, uid_t owner)
{
	_cleanup_close_ int fd = mkdir(path, 0700) < 0 ? last_error() : tree_open(AT_FDCWD, path);
	struct stat status;

	if (fd < 0)
		return fd;
	/* Another directory may have been given its name just now. */
	if (fstat(fd, &status) < 0 || !belongs_to(&status, owner) || !is_empty(fd) ||
	    fchmod(fd, DIRECTORY_MODE | (status.st_mode & S_ISGID)) < 0) {
		int r = errno == ENOMEM ? -ENOMEM : -EPERM;

		rmdir(path);
		return r;
	}
	return take_fd(&fd);
}

/* Whoever could give the name to a file or an empty directory of ours could have removed it too. */
static int remove_if_ours(const char *path, uid_t owner)
{
	_cleanup_close_ int fd = tree_open(AT_FDCWD, path);
	struct stat status;

	if ((fd < 0 ? lstat(path, &status) : fstat(fd, &status)) < 0 || !belongs_to(&status, owner))
		return 0;
	if (fd >= 0 && (status.st_mode & ~(mode_t)(S_IFMT | S_ISGID)) == DIRECTORY_MODE)
		return tree_remove(fd, path);
	return remove(path) == 0 || errno == ENOTEMPTY || errno == ENOENT ? 0 : last_error();
}

int temporaries_remove(const char *target, uid_t owner)
{
	_cleanup_free_ char *directory = path_directory(target);
	_cleanup_free_ char *start = hidden_sibling(target, INFIX);
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory && start ? directory_list(directory, &names) : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *path = NULL;

		if (!starts_with(names.items[i], path_name(start)) ||
		    strlen(names.items[i]) != strlen(path_name(start)) + RANDOM_LETTERS)
			continue;
		path = path_join(directory, names.items[i]);
		r = path ? remove_if_ours(path, owner) : -ENOMEM;
	}
	return r;
}

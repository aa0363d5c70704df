#include "launch/forward/held.h"

#include <fcntl.h>
#include <string.h>

/* What each descriptor was when it was placed. A process has one JVM. */
static struct {
	bool is_held;
	dev_t device;
	ino_t inode;
} held[HELD_COUNT];

void held_prepare(void)
{
	int fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, HELD_END - 1);

	closep(&fd);
}

bool held_open(const struct items *reply, int *files)
{
	bool opened = true;

	for (size_t i = 0; i < HELD_COUNT; i++)
		files[i] = -1;
	ITEMS_EACH (text, reply, ITEM_HELD_FILE) {
		unsigned long index = strtoul(text, NULL, 10) - HELD_ARCHIVE;

		opened = opened && index < HELD_COUNT && files[index] < 0 &&
			 (files[index] = open(item_rest(text), O_RDONLY | O_CLOEXEC)) >= 0;
	}
	for (size_t i = 0; !opened && i < HELD_COUNT; i++)
		closep(&files[i]);
	return opened;
}

static bool place(int file, int number)
{
	_cleanup_close_ int copy = fcntl(file, F_DUPFD_CLOEXEC, number);
	struct stat status;

	if (copy != number || fstat(copy, &status) < 0)
		return false;
	held[number - HELD_ARCHIVE].is_held = true;
	held[number - HELD_ARCHIVE].device = status.st_dev;
	held[number - HELD_ARCHIVE].inode = status.st_ino;
	return take_fd(&copy) >= 0;
}

bool held_place(const int *files)
{
	bool placed = true;

	for (int i = 0; placed && i < HELD_COUNT; i++)
		placed = files[i] < 0 || place(files[i], HELD_ARCHIVE + i);
	for (int i = 0; !placed && i < HELD_COUNT; i++)
		held_close(HELD_ARCHIVE + i);
	return placed;
}

/* The size of the file at FD if it is the one that NUMBER was given, and otherwise -1. */
static off_t size_if_same(int fd, int number)
{
	struct stat status;

	return held[number - HELD_ARCHIVE].is_held && fstat(fd, &status) == 0 &&
			       status.st_dev == held[number - HELD_ARCHIVE].device &&
			       status.st_ino == held[number - HELD_ARCHIVE].inode
		       ? status.st_size
		       : -1;
}

off_t held_size(int number)
{
	return size_if_same(number, number);
}

void held_close(int number)
{
	if (held_size(number) >= 0)
		close(number);
}

/* /proc tells what a descriptor is without asking a file system, which might not answer. */
static bool is_in_memory(int fd)
{
	static const char start[] = "/memfd:";
	char path[32], target[sizeof(start) - 1];

	snprintf(path, sizeof(path), HELD_DIRECTORY "%d", fd);
	return readlink(path, target, sizeof(target)) == sizeof(target) &&
	       memcmp(target, start, sizeof(target)) == 0;
}

/* HotSpot has opened it anew as it started, and so has a low number for it. */
void held_cut_off(int number)
{
	_cleanup_close_ int null =
		held_size(number) < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);

	for (int fd = 0; null >= 0 && fd < HELD_ARCHIVE; fd++) {
		if (!is_in_memory(fd) || size_if_same(fd, number) < 0)
			continue;
		dup2(null, fd);
		fcntl(fd, F_SETFD, FD_CLOEXEC);
		return;
	}
}

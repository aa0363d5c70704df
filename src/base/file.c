#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>

#include "base/context.h"
#include "base/text.h"

DEFINE_CLEANUP(DIR *, closedir)

int file_open(const char *path, struct file *file)
{
	_cleanup_close_ int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		return last_error();
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode) ? -EISDIR : -EBADFD;

	*file = (struct file){ .fd = take_fd(&fd), .size = (uint64_t)status.st_size };
	return 0;
}

void file_close(struct file *file)
{
	closep(&file->fd);
	*file = FILE_CLOSED;
}

int file_read(const struct file *file, uint64_t offset, void *target, size_t size)
{
	if (offset > file->size || size > file->size - offset)
		return -ENODATA;

	for (size_t done = 0; done < size;) {
		ssize_t count =
			pread(file->fd, (char *)target + done, size - done, (off_t)(offset + done));

		if (count <= 0)
			return count < 0 ? last_error() : -ENODATA;
		done += (size_t)count;
	}
	return 0;
}

int file_append_to(const struct file *file, uint64_t offset, uint64_t size, struct buffer *out)
{
	uint8_t *target;

	if (size > file->size)
		return -ENODATA;
	target = size <= SIZE_MAX / 2 ? buffer_extend(out, (size_t)size) : NULL;
	return target ? file_read(file, offset, target, (size_t)size) : -ENOMEM;
}

int file_load(const char *path, size_t limit, struct buffer *out)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	int r = file_open(path, &file);

	if (r < 0)
		return r;
	return file.size > limit ? -EFBIG : file_append_to(&file, 0, file.size, out);
}

int mapping_of(const struct file *file, struct mapping *mapping)
{
	const void *data = "";

	if (file->size > SIZE_MAX / 2)
		return -EFBIG;
	if (file->size > 0)
		data = mmap(NULL, (size_t)file->size, PROT_READ, MAP_PRIVATE, file->fd, 0);
	if (data == MAP_FAILED)
		return last_error();
	mapping->bytes = (struct span){ data, (size_t)file->size };
	return 0;
}

int mapping_open(const char *path, struct mapping *mapping)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	int r = file_open(path, &file);

	return r < 0 ? r : mapping_of(&file, mapping);
}

void mapping_forget(const struct mapping *mapping)
{
	if (mapping->bytes.size > 0)
		madvise((void *)mapping->bytes.data, mapping->bytes.size, MADV_DONTNEED);
}

void mapping_close(struct mapping *mapping)
{
	if (mapping->bytes.size > 0)
		munmap((void *)mapping->bytes.data, mapping->bytes.size);
	*mapping = (struct mapping){ 0 };
}

bool file_exists(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0;
}

int64_t file_size(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_size : 0;
}

bool is_directory(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool link_is(const char *path, const char *text)
{
	char found[PATH_MAX];
	ssize_t size = readlink(path, found, sizeof(found));

	return size >= 0 && span_is((struct span){ (const uint8_t *)found, (size_t)size }, text);
}

bool is_symlink(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool is_protected(const struct stat *status, uid_t user, bool on_the_way)
{
	mode_t mode = status->st_mode;

	return (status->st_uid == 0 || status->st_uid == user) &&
	       (!(mode & (S_IWGRP | S_IWOTH)) || S_ISLNK(mode) ||
		(on_the_way && S_ISDIR(mode) && (mode & S_ISVTX)));
}

int directory_list(const char *path, struct strings *names)
{
	return directory_list_at(AT_FDCWD, path, names);
}

/* Some file systems do not give the type with the name. */
static bool entry_is_directory(DIR *directory, const struct dirent *entry)
{
	struct stat status;

	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_DIR;
	return fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
	       S_ISDIR(status.st_mode);
}

/* The names of directories go to DIRECTORIES, unless that is NULL. */
static int read_names(int parent, const char *path, struct strings *names,
		      struct strings *directories)
{
	_cleanup_close_ int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	_cleanup_(closedirp) DIR *directory = fd < 0 ? NULL : fdopendir(fd);

	if (!directory)
		return last_error();
	take_fd(&fd);

	for (;;) {
		const struct dirent *entry;

		errno = 0;
		entry = readdir(directory);
		if (!entry && errno != 0)
			return last_error();
		if (!entry)
			break;
		if (!streq(entry->d_name, ".") && !streq(entry->d_name, "..") &&
		    strings_add(directories && entry_is_directory(directory, entry) ? directories
										    : names,
				entry->d_name) < 0)
			return -ENOMEM;
	}
	strings_sort(names);
	if (directories)
		strings_sort(directories);
	return 0;
}

int directory_list_at(int parent, const char *path, struct strings *names)
{
	return read_names(parent, path, names, NULL);
}

int directory_list_apart(const char *path, struct strings *files, struct strings *directories)
{
	return read_names(AT_FDCWD, path, files, directories);
}

int file_start_writeback(int fd)
{
	sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
	return 0;
}

int close_descriptors(int first)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list("/proc/self/fd", &names);

	for (size_t i = 0; i < names.count; i++) {
		int fd = (int)strtol(names.items[i], NULL, 10);

		if (fd >= first)
			close(fd);
	}
	return r;
}

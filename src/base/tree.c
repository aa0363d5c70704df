#include "base/tree.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "base/file.h"
#include "base/output.h"
#include "base/path.h"
#include "base/pieces.h"
#include "base/text.h"
#include "base/trust.h"

int tree_open(int parent, const char *name)
{
	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	return fd < 0 ? last_error() : fd;
}

static int remove_entries(int directory);

/* A mount point gives EBUSY whether or not it is empty, so nothing under one is reached. */
static int remove_entry(int parent, const char *name)
{
	_cleanup_close_ int directory = -1;
	int r;

	if (unlinkat(parent, name, 0) == 0 ||
	    (errno == EISDIR && unlinkat(parent, name, AT_REMOVEDIR) == 0) || errno == ENOENT)
		return 0;
	if (errno != ENOTEMPTY && errno != EEXIST)
		return last_error();
	directory = tree_open(parent, name);
	r = directory < 0 ? directory : remove_entries(directory);
	return r >= 0 && unlinkat(parent, name, AT_REMOVEDIR) < 0 ? last_error() : r;
}

static int remove_entries(int directory)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list_at(directory, ".", &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = remove_entry(directory, names.items[i]);
	return r;
}

int tree_remove(int directory, const char *path)
{
	int r = remove_entries(directory);

	return r >= 0 && rmdir(path) < 0 && errno != ENOENT ? last_error() : r;
}

/* Calls FLUSH for each file under DIRECTORY, and for each directory after what it holds. */
static int flush_all(int directory, int (*flush)(int fd))
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list_at(directory, ".", &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_close_ int fd = -1;
		struct stat status;

		if (fstatat(directory, names.items[i], &status, AT_SYMLINK_NOFOLLOW) < 0)
			return last_error();
		if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
			continue;
		fd = openat(directory, names.items[i], O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
		if (fd < 0)
			return last_error();
		r = S_ISDIR(status.st_mode) ? flush_all(fd, flush) : flush(fd);
	}
	return r < 0 ? r : flush(directory);
}

static int finish_writing(int fd)
{
	return fsync(fd) < 0 ? last_error() : 0;
}

/* With all the files on their way first, one commit of a journal serves for most of them. */
int tree_sync(int directory)
{
	int r = flush_all(directory, file_start_writeback);

	/* A file that its owner may not read is reached only with the whole file system. */
	if (r == -EACCES)
		return syncfs(directory) < 0 ? last_error() : 0;
	return r < 0 ? r : flush_all(directory, finish_writing);
}

int tree_locate(const char *path, char **out)
{
	_cleanup_free_ char *trimmed = path_trim(path);
	struct stat status;

	if (!trimmed)
		return -ENOMEM;
	if (lstat(trimmed, &status) == 0 && S_ISLNK(status.st_mode) && status.st_uid != 0 &&
	    is_planted(trimmed, &status))
		return -EACCES;
	*out = realpath(path, NULL);
	if (*out || errno != ENOENT || !*path)
		return *out ? 0 : last_error();
	return path_locate(trimmed, out);
}

int tree_make_parents(const char *path)
{
	_cleanup_free_ char *parent = path_directory(path);
	int r;

	if (!parent)
		return -ENOMEM;
	if (is_directory(parent))
		return 0;
	r = streq(parent, path) ? -ENOENT : tree_make_parents(parent);
	if (r < 0)
		return r;
	if (mkdir(parent, 0755) == 0) {
		_cleanup_close_ int made = tree_open(AT_FDCWD, parent);

		return made < 0 || fchmod(made, 0755) < 0 ? last_error() : 0;
	}
	r = errno == EEXIST ? -ENOTDIR : last_error();
	return is_directory(parent) ? 0 : r;
}

static int write_pieces(const char *path, mode_t mode, struct pieces content)
{
	struct output output;
	int r = tree_make_parents(path);

	if (r < 0)
		return r;
	output = output_create(path, mode);
	pieces_each(&content, output_sink, &output, NULL);
	return output_close(&output, false);
}

int tree_write(const char *path, mode_t mode, struct span content)
{
	return write_pieces(path, mode, pieces_of(content));
}

int tree_copy_file(const char *from, const char *to, mode_t mode)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	int r = mapping_open(from, &file);

	return r < 0 ? r : write_pieces(to, mode, pieces_mapped(&file));
}

static int list_below(const char *directory, size_t skip, struct strings *paths)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(directory, &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *path = text_format("%s/%s", directory, names.items[i]);

		r = path ? strings_add(paths, path + skip) : -ENOMEM;
		if (r >= 0 && is_directory(path) && !is_symlink(path))
			r = list_below(path, skip, paths);
	}
	return r;
}

int tree_list(const char *top, struct strings *paths)
{
	return list_below(top, strlen(top) + 1, paths);
}

int tree_copy(const char *from, const char *to)
{
	_cleanup_strings_ struct strings names = { 0 };
	struct stat status;
	mode_t mode;
	int r;

	if (lstat(from, &status) < 0)
		return last_error();
	if (S_ISLNK(status.st_mode)) {
		char target[PATH_MAX] = "";

		return readlink(from, target, sizeof(target) - 1) < 0 || symlink(target, to) < 0
			       ? last_error()
			       : 0;
	}
	if (!S_ISDIR(status.st_mode))
		return tree_copy_file(from, to, status.st_mode & 0777);

	mode = status.st_mode & 077 ? 0755 : 0700;
	r = mkdir(to, mode) < 0 || chmod(to, mode) < 0 ? last_error()
						       : directory_list(from, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *source = path_join(from, names.items[i]);
		_cleanup_free_ char *target = path_join(to, names.items[i]);

		r = source && target ? tree_copy(source, target) : -ENOMEM;
	}
	return r;
}

int tree_move_into(const char *from, const char *to)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(from, &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *source = path_join(from, names.items[i]);
		_cleanup_free_ char *target = path_join(to, names.items[i]);

		if (!source || !target)
			return -ENOMEM;
		if (is_directory(target) && !is_symlink(source))
			r = tree_move_into(source, target);
		else if (rename(source, target) < 0)
			r = errno == EXDEV ? tree_copy(source, target) : last_error();
	}
	return r;
}

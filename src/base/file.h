/* Reading files and directories. Nothing here logs; -EBADFD means "not a regular file". */
#pragma once

#include <sys/stat.h>

#include "base/array.h"
#include "base/buffer.h"

struct file {
	int fd;
	uint64_t size;
};

#define FILE_CLOSED ((struct file){ .fd = -1 })
#define _cleanup_file_ _cleanup_(file_close)

/* Follows links, and never blocks on a FIFO. */
int file_open(const char *path, struct file *file);
void file_close(struct file *file);

/* Reads exactly SIZE bytes, or gives -ENODATA. Threads may share FILE. */
int file_read(const struct file *file, uint64_t offset, void *target, size_t size);
/* Appends SIZE bytes to OUT. */
int file_append_to(const struct file *file, uint64_t offset, uint64_t size, struct buffer *out);
/* Appends a whole file to OUT, or gives -EFBIG for one of more than LIMIT bytes. */
int file_load(const char *path, size_t limit, struct buffer *out);

/* A read-only mapping of a whole file. A zeroed one is empty. */
struct mapping {
	struct span bytes;
};

#define _cleanup_mapping_ _cleanup_(mapping_close)

int mapping_of(const struct file *file, struct mapping *mapping);
int mapping_open(const char *path, struct mapping *mapping);
/* Gives back the pages that were read, which count as our memory. The bytes stay valid. */
void mapping_forget(const struct mapping *mapping);
void mapping_close(struct mapping *mapping);

/* Whether the name is taken, even by a dangling link. */
bool file_exists(const char *path);
/* In bytes, or 0 if there is no such file. */
int64_t file_size(const char *path);
bool is_directory(const char *path);
bool is_symlink(const char *path);
/* Whether PATH is a symbolic link with this very text. */
bool link_is(const char *path, const char *text);
/*
 * Whether nobody but root and USER can change a file, a link or a directory. One that is only
 * ON_THE_WAY to another may be sticky, since what is in it is then judged by itself.
 */
bool is_protected(const struct stat *status, uid_t user, bool on_the_way);
/* Adds the names in a directory to NAMES, and sorts them. */
int directory_list(const char *path, struct strings *names);
/* The same for a PATH from the open directory PARENT. */
int directory_list_at(int parent, const char *path, struct strings *names);
/* The same, with the subdirectories apart. A link is a file, wherever it leads. */
int directory_list_apart(const char *path, struct strings *files, struct strings *directories);
/* Closes every descriptor from FIRST on. */
int close_descriptors(int first);
/* Has the disk start on what has been written. That is only a hint, and so it gives 0. */
int file_start_writeback(int fd);

#include "repo/rpm-payload.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "base/text.h"

#define MEMBER_MAGIC "07070X"
#define TRAILER_MAGIC "070701"

enum {
	MEMBER_HEADER_SIZE = 16, /* the magic, eight hexadecimal digits, and padding */
	FILE_IS_GHOST = 64,
	MAX_FILES = 1000000,
};

struct listed_file {
	const char *name;
	uint32_t directory;
	uint32_t inode;
	uint16_t mode;
	uint64_t size;
};

struct file_list {
	ARRAY(struct listed_file) files;
	ARRAY(const char *) directories;
	struct table names_left; /* for each inode, how many of its names are still to come */
};

static void file_list_release(struct file_list *list)
{
	free(list->files.items);
	free(list->directories.items);
	table_destroy(&list->names_left, free);
}

static size_t *names_left(struct file_list *list, const struct listed_file *file)
{
	return table_intern(&list->names_left, span_of_number(&(uint64_t){ file->inode }),
			    sizeof(size_t));
}

static int corrupt(struct cause *cause)
{
	return cause_set(cause, -EBADMSG, "its payload does not match its header");
}

static int list_files(const struct rpm_header *header, struct file_list *list, struct cause *cause)
{
	struct rpm_values directories = rpm_header_find(header, RPM_DIRECTORY_NAMES);
	struct rpm_values names = rpm_header_find(header, RPM_BASE_NAMES);
	struct cursor indexes = rpm_header_find(header, RPM_DIRECTORY_INDEXES).cursor;
	struct cursor inodes = rpm_header_find(header, RPM_FILE_INODES).cursor;
	struct cursor modes = rpm_header_find(header, RPM_FILE_MODES).cursor;
	struct cursor sizes = rpm_header_find(header, RPM_LONG_FILE_SIZES).cursor;
	struct cursor flags = rpm_header_find(header, RPM_FILE_FLAGS).cursor;

	if (MAX(names.count, directories.count) > MAX_FILES)
		return cause_set(cause, -EFBIG, "it is over the limit of %d members", MAX_FILES);
	for (; directories.count > 0; directories.count--) {
		const char **added = ARRAY_ADD(&list->directories);

		if (!added)
			return -ENOMEM;
		*added = cursor_string(&directories.cursor);
	}
	for (; names.count > 0; names.count--) {
		struct listed_file *file = ARRAY_ADD(&list->files);
		size_t *left;

		if (!file)
			return -ENOMEM;
		*file = (struct listed_file){ cursor_string(&names.cursor), cursor_u32(&indexes),
					      cursor_u32(&inodes), cursor_u16(&modes),
					      cursor_u64(&sizes) };
		left = names_left(list, file);
		if (!left)
			return -ENOMEM;
		*left += !(cursor_u32(&flags) & FILE_IS_GHOST);
		if (file->directory >= list->directories.count || sizes.overrun)
			return corrupt(cause);
	}
	return 0;
}

/* TARGET may be NULL. */
static int take(struct archive *archive, void *target, uint64_t size, struct cause *cause)
{
	uint8_t block[1 << 16];

	while (size > 0) {
		size_t count = (size_t)MIN(size, sizeof(block));

		if (archive_read_data(archive, target ? target : block, count) != (la_ssize_t)count)
			return archive_failure(archive, cause);
		size -= count;
	}
	return 0;
}

/* Of the names of one file, the last has the content. That of a link is its text. */
static int read_member(struct file_list *list, const struct listed_file *file,
		       struct archive *archive, struct package_contents *contents)
{
	_cleanup_free_ char *path =
		text_format("%s%s", list->directories.items[file->directory], file->name);
	char target[PATH_MAX] = "", inode[16];
	struct member member = { path, file->mode & S_IFMT, target, .first_name = inode };
	size_t *left = names_left(list, file);
	bool is_read = false;
	int r = 0;

	if (!path || !left)
		return -ENOMEM;
	snprintf(inode, sizeof(inode), "%" PRIu32, file->inode);
	if (member.type == S_IFLNK || (member.type == S_IFREG && --*left == 0))
		member.size = file->size;
	if (member.type == S_IFLNK)
		r = member.size < sizeof(target)
			    ? take(archive, target, member.size, contents->cause)
			    : corrupt(contents->cause);
	if (r >= 0)
		r = contents_add(contents, &member, archive, &is_read);
	return r < 0 ? r
		     : take(archive, NULL,
			    (is_read || member.type == S_IFLNK ? 0 : member.size) +
				    -member.size % 4,
			    contents->cause);
}

int rpm_payload_read(const struct rpm_header *header, struct archive *archive,
		     struct package_contents *contents)
{
	_cleanup_(file_list_release) struct file_list list = { 0 };
	int r = list_files(header, &list, contents->cause);

	while (r >= 0) {
		char start[MEMBER_HEADER_SIZE + 1] = "";
		unsigned long number;

		r = take(archive, start, MEMBER_HEADER_SIZE, contents->cause);
		if (r < 0 || starts_with(start, TRAILER_MAGIC))
			break;
		number = strtoul(start + strlen(MEMBER_MAGIC), NULL, 16);
		r = starts_with(start, MEMBER_MAGIC) && number < list.files.count
			    ? read_member(&list, &list.files.items[number], archive, contents)
			    : corrupt(contents->cause);
	}
	return r;
}

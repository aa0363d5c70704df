#include "repo/rpm-payload.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "base/text.h"

#define MEMBER_MAGIC "07070X"
#define CPIO_MAGIC "07070"
#define CPIO_TRAILER "TRAILER!!!"

enum {
	MEMBER_HEADER_SIZE = 16, /* the magic, eight hexadecimal digits, and padding */
	CPIO_HEADER_SIZE = 110,  /* a magic of six bytes, and fields of eight such digits */
	FILE_IS_GHOST = 64,
	MAX_FILES = 1000000,
};

enum cpio_field {
	CPIO_INODE = 0,
	CPIO_MODE = 1,
	CPIO_NAME_COUNT = 4,
	CPIO_SIZE = 6,
	CPIO_NAME_SIZE = 11,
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

/* The content of a link is its text. */
static int read_content(struct member member, struct archive *archive,
			struct package_contents *contents)
{
	char target[PATH_MAX] = "";
	bool is_read = S_ISLNK(member.mode), is_taken = false;
	int r = 0;

	member.target = target;
	if (is_read)
		r = member.size < sizeof(target)
			    ? take(archive, target, member.size, contents->cause)
			    : corrupt(contents->cause);
	if (r >= 0)
		r = contents_add(contents, &member, archive, &is_taken);
	return r < 0 ? r
		     : take(archive, NULL,
			    (is_read || is_taken ? 0 : member.size) + -member.size % 4,
			    contents->cause);
}

/* Of the names of one file, the last has the content. */
static int read_listed(struct file_list *list, const struct listed_file *file,
		       struct archive *archive, struct package_contents *contents)
{
	_cleanup_free_ char *path =
		text_format("%s%s", list->directories.items[file->directory], file->name);
	char inode[16];
	struct member member = { path, file->mode, .first_name = inode };
	size_t *left = names_left(list, file);

	if (!path || !left)
		return -ENOMEM;
	snprintf(inode, sizeof(inode), "%" PRIu32, file->inode);
	if (S_ISLNK(member.mode) || (S_ISREG(member.mode) && --*left == 0))
		member.size = file->size;
	return read_content(member, archive, contents);
}

static uint32_t field_of(const char *header, enum cpio_field field)
{
	char digits[9] = "";

	memcpy(digits, header + strlen(MEMBER_MAGIC) + 8 * (size_t)field, 8);
	return (uint32_t)strtoul(digits, NULL, 16);
}

/* HEADER has only its start yet. */
static int read_cpio(char *header, struct archive *archive, struct package_contents *contents,
		     bool *is_last)
{
	char path[PATH_MAX + 4] = "", inode[16];
	int r = take(archive, header + MEMBER_HEADER_SIZE, CPIO_HEADER_SIZE - MEMBER_HEADER_SIZE,
		     contents->cause);
	uint32_t size = field_of(header, CPIO_NAME_SIZE);

	if (r >= 0)
		r = size <= PATH_MAX ? take(archive, path, size + -(CPIO_HEADER_SIZE + size) % 4,
					    contents->cause)
				     : corrupt(contents->cause);
	*is_last = streq(path, CPIO_TRAILER);
	if (r < 0 || *is_last)
		return r;
	snprintf(inode, sizeof(inode), "%" PRIu32, field_of(header, CPIO_INODE));
	return read_content(
		(struct member){ path, field_of(header, CPIO_MODE),
				 .first_name = field_of(header, CPIO_NAME_COUNT) > 1 ? inode : NULL,
				 .size = field_of(header, CPIO_SIZE) },
		archive, contents);
}

int rpm_payload_read(const struct rpm_header *header, struct archive *archive,
		     struct package_contents *contents)
{
	_cleanup_(file_list_release) struct file_list list = { 0 };
	int r = rpm_header_find(header, RPM_LONG_FILE_SIZES).count > 0
			? list_files(header, &list, contents->cause)
			: 0;

	for (bool is_last = false; r >= 0 && !is_last;) {
		char start[CPIO_HEADER_SIZE + 1] = "";
		uint32_t number;

		r = take(archive, start, MEMBER_HEADER_SIZE, contents->cause);
		number = field_of(start, 0);
		if (r >= 0 && starts_with(start, MEMBER_MAGIC))
			r = number < list.files.count
				    ? read_listed(&list, &list.files.items[number], archive,
						  contents)
				    : corrupt(contents->cause);
		else if (r >= 0)
			r = starts_with(start, CPIO_MAGIC)
				    ? read_cpio(start, archive, contents, &is_last)
				    : corrupt(contents->cause);
	}
	return r;
}

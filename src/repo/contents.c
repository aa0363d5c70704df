#include "repo/contents.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "classdb/read/identity.h"
#include "classdb/read/listing.h"
#include "format/elf.h"
#include "java/start-script.h"
#include "repo/alternatives.h"
#include "repo/layout.h"

enum {
	MAX_MEMBERS = 1000000,
	MAX_LINKS = 100000,
	MAX_EXPANDED_GB = 16,
	MAX_FILE_MB = 1024,
	MAX_KEPT_MB = 256,
	/* A link with more of either takes too long to follow, and is left out. */
	MAX_TARGET_SIZE = 1024,
	MAX_TARGET_STEPS_UP = 32,
	BLOCK_SIZE = 128 << 10,
};

/* The names of one file. */
struct hard_link {
	struct strings paths; /* those that have no content of their own */
	size_t file;          /* the one that has, counted from 1; or 0 */
};

int archive_failure(struct archive *archive, struct cause *cause)
{
	const char *text = archive_error_string(archive);
	int number = archive_errno(archive);

	return cause_set(cause, number == ENOMEM || number == EIO ? -number : -EBADMSG, "%s",
			 text ? text : "the archive is truncated or corrupt");
}

/* Gives it as /a/b, or as "" for the root. */
static int make_absolute(const char *name, struct buffer *path, struct cause *cause)
{
	if (strlen(name) >= PATH_MAX)
		return cause_set(cause, -EFBIG, "a path is over the limit of %d bytes",
				 PATH_MAX - 1);
	for (struct span rest = span_of(name); rest.size > 0;) {
		struct span part = span_split(&rest, '/');

		if (span_is(part, ".."))
			return cause_set(cause, -EBADMSG, "its member %s leads out of the root",
					 name);
		if (part.size > 0 && !span_is(part, ".")) {
			buffer_append_byte(path, '/');
			buffer_append(path, part);
		}
	}
	return buffer_status(path);
}

static int check_limits(const struct package_contents *contents)
{
	if (contents->member_count > MAX_MEMBERS || contents->link_count > MAX_LINKS)
		return cause_set(contents->cause, -EFBIG,
				 "it is over the limit of %d members or %d links", MAX_MEMBERS,
				 MAX_LINKS);
	if (contents->expanded_size >> 30 >= MAX_EXPANDED_GB)
		return cause_set(contents->cause, -EFBIG, "it expands to over the limit of %d GB",
				 MAX_EXPANDED_GB);
	if (contents->kept_size >> 20 >= MAX_KEPT_MB)
		return cause_set(contents->cause, -EFBIG,
				 "what would be kept of it is over the limit of %d MB",
				 MAX_KEPT_MB);
	return 0;
}

static bool is_shared_library(const char *path)
{
	return ends_with(path, ".so") || strstr(path_name(path), ".so.");
}

/* Whether a query looks at what has this path, whatever it turns out to be. */
static bool is_sought(const char *path)
{
	return listing_is_packaged(span_of(path)) || java_directory_of(path) != NO_JAVA_DIRECTORY;
}

/* Any other link may stand for a directory of jars, unless its place or its extension says no. */
static bool may_lead_to_library(const char *path)
{
	static const char *const others[] = { "/usr/share/doc",   "/usr/share/man",
					      "/usr/share/icons", "/usr/include",
					      "/usr/lib/debug",   "/usr/lib/.build-id",
					      "/usr/bin",         "/usr/sbin" };
	const char *dot = strrchr(path_name(path), '.');

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (path_within(path, others[i]))
			return false;
	return !dot || !isalpha((uint8_t)dot[1]) || is_shared_library(path);
}

static int add_pair(struct package_contents *contents, struct buffer *list, const char *path,
		    const char *text)
{
	contents->kept_size += strlen(path) + strlen(text);
	buffer_append(list, (struct span){ (const uint8_t *)path, strlen(path) + 1 });
	buffer_append(list, (struct span){ (const uint8_t *)text, strlen(text) + 1 });
	return buffer_status(list);
}

static int add_link(struct package_contents *contents, const char *path, const char *target)
{
	size_t steps = 0;

	for (const char *rest = target; (rest = strstr(rest, "..")); rest += 2)
		steps++;
	if (!*target || strlen(target) > MAX_TARGET_SIZE || steps > MAX_TARGET_STEPS_UP ||
	    !(is_sought(path) || may_lead_to_library(path)))
		return 0;
	contents->link_count++;
	return add_pair(contents, &contents->package->links, path, target);
}

static int add_alternative(void *data, const char *link, const char *target)
{
	struct package_contents *contents = data;
	_cleanup_buffer_ struct buffer path = { 0 };
	int r = make_absolute(link, &path, contents->cause);

	return r < 0 || path.size == 0 || path_is_command(buffer_span(&path))
		       ? r
		       : add_link(contents, buffer_text(&path), target);
}

int contents_add_alternatives(struct package_contents *contents, struct span script)
{
	return alternatives_visit(script, add_alternative, contents);
}

static int copy_content(struct package_contents *contents, struct archive *archive, uint64_t size)
{
	struct file *scratch = &contents->scratch;
	struct output output = { 0 };
	uint8_t block[BLOCK_SIZE];
	la_ssize_t count = 1;
	int r;

	if (!contents->has_scratch)
		scratch->fd = memfd_create("member", MFD_CLOEXEC);
	contents->has_scratch = scratch->fd >= 0;
	if (scratch->fd < 0 || lseek(scratch->fd, 0, SEEK_SET) < 0 ||
	    ftruncate(scratch->fd, (off_t)size) < 0)
		return cause_errno(contents->cause, last_error());
	output.fd = scratch->fd;
	for (scratch->size = 0; count > 0 && scratch->size < size; scratch->size += (size_t)count) {
		count = archive_read_data(archive, block,
					  (size_t)MIN(size - scratch->size, BLOCK_SIZE));
		output_write(&output, (struct span){ block, (size_t)MAX(count, 0) });
	}
	r = output_flush(&output);
	if (count <= 0)
		return archive_failure(archive, contents->cause);
	return r < 0 ? cause_errno(contents->cause, r == -EFBIG ? -ENOSPC : r) : 0;
}

/* Leaves its contents 0 if it is no library, or one that nothing in Java can use. */
static int read_library(const struct file *content, struct packaged_file *file, struct cause *cause)
{
	_cleanup_zip_ struct zip zip = { 0 };
	struct identity identity;
	int r = identity_read(content, &zip, &identity, cause);

	if (r >= 0 && identity.contents == 0 && ends_with(file->path, ".jar"))
		return cause_set(cause, -EBADMSG, "not a zip file, or a truncated one");
	if (r < 0 || identity.contents == 0)
		return r;
	r = skeleton_write(content, zip.file ? &zip : NULL, identity.contents & CONTENTS_ELF,
			   &file->bytes, cause);
	if (r >= 0 && (file->bytes.has_natives || is_sought(file->path)))
		file->source = (struct skeleton_source){ identity.contents, identity.size,
							 identity.digest, file->source.read };
	return r == NOT_A_LIBRARY ? 0 : r;
}

/* A library that cannot be read is kept as that, if a query would look for it. */
static int add_file(struct package_contents *contents, const char *path, uint64_t size,
		    bool *is_read, struct archive *archive)
{
	struct package_record *package = contents->package;
	struct packaged_file *file = package_add_file(package, strdup(path));
	struct cause why;
	int r;

	if (!file)
		return -ENOMEM;
	*is_read = size >> 20 < MAX_FILE_MB;
	r = *is_read ? copy_content(contents, archive, size) : 0;
	if (r < 0)
		return r;
	r = *is_read ? read_library(&contents->scratch, file, &why)
		     : cause_set(&why, -EFBIG, "it is over the limit of %d MB", MAX_FILE_MB);
	contents->expanded_size += file->bytes.expanded_size;
	if (r < 0 && !error_is_of_content(r))
		return cause_set(contents->cause, r, "%s", r == -ENOMEM ? "" : why.text);
	if (r < 0 && listing_is_packaged(span_of(path))) {
		if (skeleton_write_damage(&why, &file->bytes) < 0)
			return -ENOMEM;
	} else if (file->source.contents == 0) {
		free(file->path);
		skeleton_bytes_release(&file->bytes);
		package->files.count--;
		return 0;
	}
	contents->kept_size += strlen(path) + sizeof(*file) + skeleton_bytes_size(&file->bytes);
	return 0;
}

/* It is in the scratch file, unless it is a link to TARGET. */
static int add_script(struct package_contents *contents, const char *path, const char *target)
{
	_cleanup_buffer_ struct buffer script = { 0 };
	_cleanup_buffer_ struct buffer words = { 0 };
	int r = target ? start_script_link(span_of(path), target, &words)
		       : file_append_to(&contents->scratch, 0, contents->scratch.size, &script);

	if (r >= 0 && !target)
		r = start_script_read(span_of(path), buffer_span(&script), &words);
	return r < 0 || words.size == 0
		       ? r
		       : add_pair(contents, &contents->package->scripts, path, buffer_text(&words));
}

/* tar has the content with a file's first name, and cpio with its last. */
static int add_regular(struct package_contents *contents, const char *path,
		       const struct member *member, struct archive *archive, bool *is_read)
{
	const bool is_script = path_may_name_jars(span_of(path)) && member->size > 0 &&
			       member->size <= MAX_SCRIPT_SIZE;
	size_t count = contents->package->files.count;
	struct hard_link *names;
	int r = 0;

	if (!is_sought(path) && !is_shared_library(path)) {
		*is_read = is_script;
		r = is_script ? copy_content(contents, archive, member->size) : 0;
		return r < 0 || !is_script ? r : add_script(contents, path, NULL);
	}
	names = table_intern(&contents->hard_links,
			     span_of(member->first_name ? member->first_name : member->path),
			     sizeof(*names));
	if (!names)
		return -ENOMEM;
	contents->kept_size += 2 * strlen(path);
	if (member->size == 0)
		return strings_add(&names->paths, path);
	r = add_file(contents, path, member->size, is_read, archive);
	if (contents->package->files.count > count)
		names->file = contents->package->files.count;
	return r < 0 || !is_script ? r : add_script(contents, path, NULL);
}

static int add_mode(struct package_contents *contents, const char *path, mode_t mode)
{
	char octal[16];

	snprintf(octal, sizeof(octal), "%o", (unsigned)mode);
	return add_pair(contents, &contents->package->modes, path, octal);
}

/* The files of /etc are the administrator's, and may well be closed. */
static int add_regular_and_mode(struct package_contents *contents, const char *path,
				const struct member *member, struct archive *archive, bool *is_read)
{
	const struct package_record *package = contents->package;
	const size_t known = package->files.count + package->scripts.size;
	int r = add_regular(contents, path, member, archive, is_read);
	bool is_kept = package->files.count + package->scripts.size > known ||
		       listing_is_packaged(span_of(path));

	return r < 0 || !is_kept || path_is_configuration(span_of(path))
		       ? r
		       : add_mode(contents, path, member->mode);
}

int contents_add(struct package_contents *contents, const struct member *member,
		 struct archive *archive, bool *is_read)
{
	_cleanup_buffer_ struct buffer path = { 0 };
	int r = make_absolute(member->path, &path, contents->cause);

	*is_read = false;
	contents->member_count++;
	contents->expanded_size += MIN(member->size, (uint64_t)MAX_EXPANDED_GB << 30);
	if (r >= 0)
		r = check_limits(contents);
	if (r < 0 || path.size == 0)
		return r;
	if (S_ISLNK(member->mode))
		return add_script(contents, buffer_text(&path), member->target) < 0
			       ? -ENOMEM
			       : add_link(contents, buffer_text(&path), member->target);
	if (S_ISDIR(member->mode) && !(member->mode & S_IXOTH))
		return add_mode(contents, buffer_text(&path), member->mode);
	return S_ISREG(member->mode) ? add_regular_and_mode(contents, buffer_text(&path), member,
							    archive, is_read)
				     : 0;
}

static int add_other_name(struct package_contents *contents, const struct hard_link *names,
			  const char *path)
{
	const struct packaged_file *original;
	struct packaged_file *file;

	if (names->file == 0 && !ends_with(path, ".jar"))
		return 0;
	file = package_add_file(contents->package, strdup(path));
	if (!file)
		return -ENOMEM;
	if (names->file == 0)
		return skeleton_write_damage(&(struct cause){ "the file is empty" }, &file->bytes);
	original = &contents->package->files.items[names->file - 1];
	file->source = original->source;
	for (int i = 0; i < SECTION_COUNT; i++) {
		buffer_append(&file->bytes.sections[i], buffer_span(&original->bytes.sections[i]));
		if (file->bytes.sections[i].failed)
			return -ENOMEM;
	}
	contents->kept_size += skeleton_bytes_size(&file->bytes);
	return check_limits(contents);
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct packaged_file *)a)->path,
		      ((const struct packaged_file *)b)->path);
}

/* Most packages have links to shared libraries, and none of those has anything for Java. */
static int drop_native_links(struct package_record *package)
{
	_cleanup_buffer_ struct buffer all = package->links;
	struct cursor cursor = cursor_le(buffer_span(&all));

	package->links = (struct buffer){ 0 };
	while (cursor_left(&cursor) > 0) {
		size_t start = cursor.position;
		const char *path = cursor_string(&cursor);

		cursor_string(&cursor);
		if (is_sought(path) || !is_shared_library(path))
			buffer_append(&package->links,
				      span_slice(cursor.bytes, start, cursor.position));
	}
	return buffer_status(&package->links);
}

int contents_finish(struct package_contents *contents)
{
	struct package_record *package = contents->package;
	bool has_natives = false;
	int r = check_limits(contents);

	for (size_t i = 0; r >= 0 && i < contents->hard_links.capacity; i++) {
		const struct hard_link *names = contents->hard_links.slots[i].value;

		for (size_t j = 0; r >= 0 && names && j < names->paths.count; j++)
			r = add_other_name(contents, names, names->paths.items[j]);
	}
	ARRAY_SORT(&package->files, compare_files);
	for (size_t i = 0; r >= 0 && i < package->files.count; i++) {
		has_natives |= package->files.items[i].source.contents & CONTENTS_ELF;
		if (i > 0 && streq(package->files.items[i].path, package->files.items[i - 1].path))
			r = cause_set(contents->cause, -EBADMSG, "it has %s twice",
				      package->files.items[i].path);
	}
	if (r >= 0 && !has_natives)
		r = drop_native_links(package);
	package->is_whole = r >= 0;
	return r;
}

static void drop_hard_link(void *names)
{
	strings_release(&((struct hard_link *)names)->paths);
	free(names);
}

void contents_release(struct package_contents *contents)
{
	table_destroy(&contents->hard_links, drop_hard_link);
	if (contents->has_scratch)
		file_close(&contents->scratch);
}

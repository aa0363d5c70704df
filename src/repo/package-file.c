#include "repo/package-file.h"

#include <archive_entry.h>

#include "base/text.h"
#include "java/start-script.h"
#include "repo/contents.h"
#include "repo/description.h"
#include "repo/rpm-payload.h"

DEFINE_CLEANUP(struct archive *, archive_free)

enum {
	BLOCK_SIZE = 64 << 10,
	MAX_TEXT_MB = 4,
	MAX_BEFORE_FILES_MB = 1024,
};

struct reading {
	struct package_record *package;
	enum package_depth depth;
	struct package_contents contents;
	struct cause *cause;
};

/* Where an archive's bytes come from: the rest of a file, or the member of another archive. */
struct input {
	const struct file *file;
	uint64_t offset;
	struct archive *outer;
	uint8_t block[BLOCK_SIZE];
};

static la_ssize_t read_block(struct archive *archive, void *data, const void **block)
{
	struct input *input = data;
	la_ssize_t size;
	int r;

	*block = input->block;
	if (input->outer) {
		size = archive_read_data(input->outer, input->block, BLOCK_SIZE);
		if (size < 0)
			archive_copy_error(archive, input->outer);
		return size < 0 ? -1 : size;
	}
	size = (la_ssize_t)MIN(input->file->size - input->offset, BLOCK_SIZE);
	r = file_read(input->file, input->offset, input->block, (size_t)size);
	input->offset += (size_t)size;
	if (r < 0)
		archive_set_error(archive, EIO, "%s", error_text(r));
	return r < 0 ? -1 : size;
}

static int open_archive(struct input *input, int format, struct archive **archive,
			struct cause *cause)
{
	/* The others would start programs. */
	static const int filters[] = {
		ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ,  ARCHIVE_FILTER_LZMA,
		ARCHIVE_FILTER_LZIP, ARCHIVE_FILTER_ZSTD,  ARCHIVE_FILTER_LZ4,
	};

	*archive = archive_read_new();
	if (!*archive || archive_read_support_format_by_code(*archive, format) != ARCHIVE_OK)
		return -ENOMEM;
	for (size_t i = 0; format != ARCHIVE_FORMAT_AR && i < ARRAY_SIZE(filters); i++)
		archive_read_support_filter_by_code(*archive, filters[i]);
	if (archive_read_open(*archive, input, NULL, read_block, NULL) != ARCHIVE_OK)
		return archive_failure(*archive, cause);
	/* The last filter is the input itself. */
	return archive_filter_count(*archive) > 2
		       ? cause_set(cause, -EFBIG, "it is compressed more than once")
		       : 0;
}

/* False at the end, or with *ERROR set. A warning is for a name in another encoding. */
static bool next_entry(struct archive *archive, struct archive_entry **entry, int *error,
		       struct cause *cause)
{
	int code = *error < 0 ? ARCHIVE_EOF : archive_read_next_header(archive, entry);

	if (code == ARCHIVE_EOF)
		return false;
	if ((code != ARCHIVE_OK && code != ARCHIVE_WARN) || !archive_entry_pathname(*entry))
		*error = archive_failure(archive, cause);
	return *error == 0;
}

static uint64_t size_of(struct archive_entry *entry)
{
	return (uint64_t)MAX(archive_entry_size(entry), 0);
}

static int read_text(const struct reading *reading, struct archive *archive,
		     struct archive_entry *entry, struct buffer *text)
{
	if (size_of(entry) >> 20 >= MAX_TEXT_MB)
		return cause_set(reading->cause, -EFBIG, "its %s is over the limit of %d MB",
				 archive_entry_pathname(entry), MAX_TEXT_MB);
	if (!buffer_extend(text, (size_t)size_of(entry)))
		return -ENOMEM;
	return archive_read_data(archive, text->data, text->size) == (la_ssize_t)text->size
		       ? 0
		       : archive_failure(archive, reading->cause);
}

/* Whether a member is the script that runs after the installation. */
static bool is_script(const struct reading *reading, const char *name)
{
	static const char *const names[FORMAT_COUNT] = { "postinst", "", ".INSTALL",
							 ".post-install" };

	return reading->depth == PACKAGE_WHOLE && streq(name, names[reading->package->format]);
}

static int add_entry(struct reading *reading, struct archive *archive, struct archive_entry *entry)
{
	const char *target = archive_entry_symlink(entry);
	const char *first_name = archive_entry_hardlink(entry);
	mode_t type = archive_entry_filetype(entry);
	bool is_read;

	return contents_add(&reading->contents,
			    &(struct member){ archive_entry_pathname(entry),
					      archive_entry_perm(entry) |
						      (first_name && !type ? S_IFREG : type),
					      target ? target : "", first_name, size_of(entry) },
			    archive, &is_read);
}

/*
 * DESCRIPTION names the member that has it, or is NULL. With HAS_FILES, the others are installed.
 */
static int read_members(struct reading *reading, struct input *input, int format,
			const char *description, bool has_files)
{
	_cleanup_(archive_freep) struct archive *archive = NULL;
	struct archive_entry *entry = NULL;
	uint64_t passed = 0;
	int r = open_archive(input, format, &archive, reading->cause);

	while ((reading->depth == PACKAGE_WHOLE || description) &&
	       next_entry(archive, &entry, &r, reading->cause)) {
		_cleanup_buffer_ struct buffer text = { 0 };
		const char *name = archive_entry_pathname(entry);

		name += starts_with(name, "./") ? 2 : 0;
		passed += MAX(size_of(entry), 1024);
		if (description && streq(name, description)) {
			r = read_text(reading, archive, entry, &text);
			if (r >= 0)
				r = description_of_text(reading->package, buffer_span(&text),
							reading->cause);
			description = NULL;
		} else if (is_script(reading, name) && size_of(entry) <= MAX_SCRIPT_SIZE) {
			r = read_text(reading, archive, entry, &text);
			if (r >= 0)
				r = contents_add_alternatives(&reading->contents,
							      buffer_span(&text));
		} else if (has_files) {
			r = add_entry(reading, archive, entry);
		} else if (passed >> 20 >= MAX_BEFORE_FILES_MB) {
			r = cause_set(reading->cause, -EFBIG,
				      "what comes before its files is over the limit of %d MB",
				      MAX_BEFORE_FILES_MB);
		}
	}
	return r >= 0 && description
		       ? cause_set(reading->cause, -EBADMSG, "it has no %s", description)
		       : r;
}

static int read_deb(struct reading *reading, struct input *input)
{
	_cleanup_(archive_freep) struct archive *archive = NULL;
	struct archive_entry *entry = NULL;
	int r = open_archive(input, ARCHIVE_FORMAT_AR, &archive, reading->cause);

	while (next_entry(archive, &entry, &r, reading->cause)) {
		struct input member = { .outer = archive };
		const char *name = archive_entry_pathname(entry);

		if (!reading->package->name && starts_with(name, "control.tar"))
			r = read_members(reading, &member, ARCHIVE_FORMAT_TAR, "control", false);
		else if (reading->package->name && starts_with(name, "data.tar"))
			return read_members(reading, &member, ARCHIVE_FORMAT_TAR, NULL, true);
		if (reading->package->name && reading->depth == PACKAGE_DESCRIPTION)
			return r;
	}
	return r < 0 ? r
		     : cause_set(reading->cause, -EBADMSG, "it has no %s.tar",
				 reading->package->name ? "data" : "control");
}

static int read_rpm(struct reading *reading, struct input *input)
{
	_cleanup_(rpm_header_release) struct rpm_header header = { 0 };
	_cleanup_(archive_freep) struct archive *archive = NULL;
	struct archive_entry *entry = NULL;
	int r = rpm_header_read(&header, input->file, reading->cause);

	if (r >= 0)
		r = description_of_rpm(reading->package, &header, reading->cause);
	if (r < 0 || reading->depth == PACKAGE_DESCRIPTION)
		return r;
	input->offset = header.payload;
	r = contents_add_alternatives(&reading->contents,
				      rpm_header_text(&header, RPM_POST_INSTALL));
	if (r >= 0)
		r = contents_add_alternatives(&reading->contents,
					      rpm_header_text(&header, RPM_POST_TRANSACTION));
	if (r >= 0)
		r = open_archive(input, ARCHIVE_FORMAT_RAW, &archive, reading->cause);
	return next_entry(archive, &entry, &r, reading->cause)
		       ? rpm_payload_read(&header, archive, &reading->contents)
	       : r < 0 ? r
		       : archive_failure(archive, reading->cause);
}

/* An apk file is several streams of gzip, which together make one tar archive. */
static int read_tarball(struct reading *reading, struct input *input)
{
	char magic[4] = "";

	if (file_read(input->file, 0, magic, sizeof(magic) - 1) >= 0 && streq(magic, "ADB"))
		return cause_set(reading->cause, -EBADMSG,
				 "it is in version 3 of apk's format, and jvmdb reads version 2");
	return read_members(reading, input, ARCHIVE_FORMAT_TAR, ".PKGINFO",
			    reading->depth == PACKAGE_WHOLE);
}

static void reading_release(struct reading *reading)
{
	contents_release(&reading->contents);
}

int package_file_read(const struct file *file, enum package_depth depth,
		      struct package_record *package, struct cause *cause)
{
	_cleanup_(reading_release) struct reading reading = {
		package, depth, { package, .cause = cause }, cause
	};
	struct input input = { .file = file };
	int r = package->format == FORMAT_DEB   ? read_deb(&reading, &input)
		: package->format == FORMAT_RPM ? read_rpm(&reading, &input)
						: read_tarball(&reading, &input);

	if (r >= 0 && depth == PACKAGE_WHOLE)
		r = contents_finish(&reading.contents);
	if (r < 0)
		package_record_empty(package);
	return r;
}

#include "jmods/repack/deb.h"

#include <strings.h>

#include "base/atomic.h"
#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"

#define AR_MAGIC "!<arch>\n"
#define SIZE_FIELD "Installed-Size:"

enum {
	MAX_MEMBERS = 64,
	CONTROL_MAX_SIZE = 64 << 20,
};

void deb_release(struct deb *deb)
{
	for (size_t i = 0; i < deb->members.count; i++) {
		archive_entry_free(deb->members.items[i].entry);
		free(deb->members.items[i].path);
	}
	free(deb->members.items);
}

static int is_ar(const struct stream *stream)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	char start[sizeof(AR_MAGIC)] = "";
	int r = file_open(stream->path, &file);

	if (r >= 0)
		r = file_read(&file, 0, start, strlen(AR_MAGIC));
	return r < 0 ? log_errno(stream->ctx, r, stream->label) : streq(start, AR_MAGIC);
}

static int finish_file(const struct context *ctx, struct output *output, const char *path, int r)
{
	int closed = output_close(output, false);

	return r >= 0 && closed < 0 ? log_errno(ctx, closed, path) : r;
}

int deb_unpack(struct deb *deb, struct stream stream, const char *prefix)
{
	_cleanup_archive_ struct archive *reader = NULL;
	struct archive_entry *entry;
	int r = is_ar(&stream);

	if (r <= 0)
		return r;
	deb->stream = stream;
	r = stream_open_reader(&stream, ARCHIVE_FORMAT_AR, &reader);
	while (r >= 0 && (r = stream_next(&stream, reader, &entry)) > 0) {
		struct deb_member *member = ARRAY_ADD(&deb->members);
		struct output output;

		if (!member)
			return -ENOMEM;
		if (deb->members.count > MAX_MEMBERS)
			return log_error(stream.ctx, -E2BIG, "%s: too many members for a .deb",
					 stream.label);
		*member = (struct deb_member){ archive_entry_clone(entry),
					       text_format("%s-%zu", prefix, deb->members.count) };
		if (!member->entry || !member->path)
			return -ENOMEM;
		if (!deb->control && starts_with(archive_entry_pathname(entry), "control.tar"))
			deb->control = member->path;
		if (!deb->data && starts_with(archive_entry_pathname(entry), "data.tar"))
			deb->data = member->path;

		output = output_create(member->path, 0600);
		r = stream_copy(&stream, reader, NULL, &output);
		r = finish_file(stream.ctx, &output, member->path, r);
	}
	if (r >= 0 && (!deb->control || !deb->data))
		return log_error(stream.ctx, -EBADMSG, "%s: not a .deb: no control.tar or data.tar",
				 stream.label);
	return r < 0 ? r : 1;
}

static int edit_control(const struct tarball *data, struct span text, struct buffer *out)
{
	while (text.size > 0) {
		struct span line = span_split(&text, '\n');

		if (line.size >= strlen(SIZE_FIELD) &&
		    strncasecmp((const char *)line.data, SIZE_FIELD, strlen(SIZE_FIELD)) == 0)
			buffer_printf(out, SIZE_FIELD " %ju", (uintmax_t)data->kibibytes);
		else
			buffer_append(out, line);
		buffer_append_byte(out, '\n');
	}
	return 0;
}

static int append_md5(const struct tarball *data, const char *name, struct buffer *out)
{
	_cleanup_free_ char *path = path_join(data->tree, name);
	_cleanup_mapping_ struct mapping file = { 0 };
	char digits[2 * sizeof(struct md5) + 1];
	struct md5 md5;
	int r = path ? mapping_open(path, &file) : -ENOMEM;

	if (r < 0 || strchr(name, '\n'))
		return log_errno(data->stream.ctx, r < 0 ? r : -EINVAL, path);
	md5 = md5_of(file.bytes);
	hex_encode(HASH_SPAN(md5), digits);
	buffer_printf(out, "%s  %s\n", digits, name);
	return 0;
}

static int edit_md5sums(const struct tarball *data, struct span text, struct buffer *out)
{
	const size_t name_start = 2 * sizeof(struct md5) + 2;
	int r = 0;

	while (text.size > 0) {
		struct span line = span_split(&text, '\n');
		_cleanup_free_ char *path = span_dup(
			span_trim(span_slice(line, MIN(name_start, line.size), line.size)));
		_cleanup_free_ char *name = path ? tarball_name(path) : NULL;

		if (!name)
			return -ENOMEM;
		if (*name && !strings_search(&data->dropped, name) &&
		    !strings_search(&data->changed, name))
			buffer_printf(out, "%.*s\n", SPAN_ARGS(line));
	}
	for (size_t i = 0; r >= 0 && i < data->changed.count; i++)
		r = append_md5(data, data->changed.items[i], out);
	return r;
}

/* A package that lacks the file goes on lacking it. */
static int edit_file(struct tarball *control, const char *name, const struct tarball *data,
		     int (*edit)(const struct tarball *data, struct span text, struct buffer *out))
{
	const struct context *ctx = control->stream.ctx;
	_cleanup_free_ char *path = path_join(control->tree, name);
	_cleanup_buffer_ struct buffer old = { 0 };
	_cleanup_buffer_ struct buffer new = { 0 };
	struct output output;
	int r;

	if (!strings_search(&control->names, name))
		return 0;
	r = !path ? -ENOMEM : is_symlink(path) ? -EBADFD : file_load(path, CONTROL_MAX_SIZE, &old);
	if (r < 0)
		return log_error(ctx, r, "%s: %s: %s", control->stream.label, name, error_text(r));
	r = edit(data, buffer_span(&old), &new);
	if (r < 0 || new.failed || strings_add(&control->changed, name) < 0)
		return r < 0 ? r : -ENOMEM;

	output = output_create(path, 0600);
	output_write(&output, buffer_span(&new));
	return finish_file(ctx, &output, path, 0);
}

/* An ar member's size comes before it, so each tarball is first copied to a file. */
static int replace_member(struct tarball *tarball)
{
	_cleanup_free_ char *path = text_format("%s-new", tarball->stream.path);
	struct output output;
	int r;

	if (!path)
		return -ENOMEM;
	output = output_create(path, 0600);
	r = finish_file(tarball->stream.ctx, &output, path, tarball_copy(tarball, &output));
	if (r < 0)
		return r;
	r = atomic_rename(path, tarball->stream.path);
	return r < 0 ? log_errno(tarball->stream.ctx, r, path) : 0;
}

static int write_members(const struct deb *deb, struct output *output)
{
	const struct stream *stream = &deb->stream;
	_cleanup_archive_ struct archive *writer = NULL;
	int r = stream_open_writer(stream, ARCHIVE_FORMAT_AR, NULL, output, &writer);

	for (size_t i = 0; r >= 0 && i < deb->members.count; i++) {
		const struct deb_member *member = &deb->members.items[i];
		_cleanup_mapping_ struct mapping file = { 0 };

		if (starts_with(archive_entry_pathname(member->entry), "_gpg")) {
			log_warning(stream->ctx, "%s: its signature is void now, and was left out",
				    stream->label);
			continue;
		}
		r = mapping_open(member->path, &file);
		r = r < 0 ? log_errno(stream->ctx, r, member->path)
			  : stream_put(stream, writer, member->entry, file.bytes);
	}
	return r >= 0 && archive_write_close(writer) != ARCHIVE_OK ? stream_failure(stream, writer)
								   : r;
}

int deb_copy(struct deb *deb, struct tarball *data, struct output *output)
{
	const struct stream stream = { deb->stream.ctx, deb->control, deb->stream.label };
	_cleanup_free_ char *tree = text_format("%s-tree", deb->control);
	_cleanup_tarball_ struct tarball control = { 0 };
	int r = tree ? tarball_unpack(&control, stream, tree) : -ENOMEM;

	if (r >= 0)
		r = replace_member(data);
	if (r >= 0)
		r = edit_file(&control, "control", data, edit_control);
	if (r >= 0)
		r = edit_file(&control, "md5sums", data, edit_md5sums);
	if (r >= 0)
		r = replace_member(&control);
	return r < 0 ? r : write_members(deb, output);
}

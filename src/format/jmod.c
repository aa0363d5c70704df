#include "format/jmod.h"

static const uint8_t magic[] = { 'J', 'M', 1, 0 };

enum {
	VERSION_STORED = 10,
	VERSION_DEFLATED = 20,
	FLAG_DESCRIPTOR = 0x8,
	FLAG_UTF8 = 0x800,
};

int jmod_open(struct jmod *jmod, const char *path, struct cause *cause)
{
	uint8_t start[sizeof(magic)] = { 0 };
	int r;

	r = file_open(path, &jmod->file);
	if (r >= 0)
		r = file_read(&jmod->file, 0, start, sizeof(start));
	if (r < 0 && r != -ENODATA)
		return cause_errno(cause, r);
	if (memcmp(start, magic, sizeof(magic)) != 0)
		return cause_set(cause, -EBADMSG, "not a jmod");

	r = zip_open(&jmod->zip, &jmod->file, cause);
	return r == 0 ? cause_set(cause, -EBADMSG, "the jmod is truncated") : MIN(r, 0);
}

void jmod_close(struct jmod *jmod)
{
	zip_close(&jmod->zip);
	file_close(&jmod->file);
}

bool jmod_name_valid(struct span name)
{
	if (name.size == 0 || name.size > UINT16_MAX || span_contains(name, '\0'))
		return false;
	while (name.size > 0) {
		struct span part = span_split(&name, '/');

		if (part.size == 0 || span_is(part, ".") || span_is(part, ".."))
			return false;
	}
	return true;
}

static void emit(struct jmod_writer *writer, struct span bytes)
{
	if (writer->offset == 0)
		writer->write(writer->data, (struct span){ magic, sizeof(magic) });
	writer->write(writer->data, bytes);
	writer->offset += bytes.size;
}

static void emit_header(struct jmod_writer *writer)
{
	emit(writer, buffer_span(&writer->header));
	buffer_truncate(&writer->header, 0);
}

static void append_sizes(struct buffer *out, const struct zip_entry *entry)
{
	buffer_append_le(out, entry->crc, 4);
	buffer_append_le(out, entry->stored_size, 4);
	buffer_append_le(out, entry->size, 4);
}

/* The fields that both headers have, with the checksum and sizes of SIZES. */
static void append_common(struct buffer *out, const struct zip_entry *entry,
			  const struct zip_entry *sizes)
{
	bool deflated = entry->method == ZIP_DEFLATED;

	buffer_append_le(out, deflated ? VERSION_DEFLATED : VERSION_STORED, 2);
	buffer_append_le(out, deflated ? FLAG_UTF8 | FLAG_DESCRIPTOR : FLAG_UTF8, 2);
	buffer_append_le(out, entry->method, 2);
	buffer_append_le(out, entry->time, 4);
	append_sizes(out, sizes);
	buffer_append_le(out, entry->name.size, 2);
	buffer_append_le(out, 0, 2); /* extra fields */
}

void jmod_write_entry(struct jmod_writer *writer, const struct zip_entry *entry, struct span stored)
{
	static const struct zip_entry deferred;
	bool deflated = entry->method == ZIP_DEFLATED;

	buffer_append_le(&writer->directory, ZIP_DIRECTORY_HEADER, 4);
	buffer_append_le(&writer->directory, deflated ? VERSION_DEFLATED : VERSION_STORED, 2);
	append_common(&writer->directory, entry, entry);
	buffer_append_le(&writer->directory, 0, 2); /* comment */
	buffer_append_le(&writer->directory, 0, 8); /* disk and attributes */
	buffer_append_le(&writer->directory, writer->offset, 4);
	buffer_append(&writer->directory, entry->name);
	writer->count++;

	buffer_append_le(&writer->header, ZIP_LOCAL_HEADER, 4);
	append_common(&writer->header, entry, deflated ? &deferred : entry);
	buffer_append(&writer->header, entry->name);
	emit_header(writer);
	emit(writer, stored);
	if (deflated) {
		buffer_append_le(&writer->header, ZIP_DATA_DESCRIPTOR, 4);
		append_sizes(&writer->header, entry);
		emit_header(writer);
	}
}

int jmod_write_end(struct jmod_writer *writer)
{
	/* Java counts the entries itself when there are more than the field holds. */
	size_t count = MIN(writer->count, UINT16_MAX);

	buffer_append_le(&writer->header, ZIP_END, 4);
	buffer_append_le(&writer->header, 0, 4); /* disks */
	buffer_append_le(&writer->header, count, 2);
	buffer_append_le(&writer->header, count, 2);
	buffer_append_le(&writer->header, writer->directory.size, 4);
	buffer_append_le(&writer->header, writer->offset, 4);
	buffer_append_le(&writer->header, 0, 2); /* comment */
	emit(writer, buffer_span(&writer->directory));
	emit_header(writer);

	if (writer->header.failed || writer->directory.failed)
		return -ENOMEM;
	return writer->offset < UINT32_MAX ? 0 : -EFBIG;
}

void jmod_writer_release(struct jmod_writer *writer)
{
	buffer_release(&writer->header);
	buffer_release(&writer->directory);
}

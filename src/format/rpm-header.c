#include "format/rpm-header.h"

#define LEAD_MAGIC 0xedabeedbU
#define HEADER_MAGIC 0x8eade801U

enum {
	LEAD_SIZE = 96,
	INTRO_SIZE = 16,
	INDEX_ENTRY_SIZE = 16,
	MAX_HEADER_MB = 256, /* as rpm has it */
};

/* Reads the start of the header at *OFFSET, and moves that past the header. */
static int pass_header(struct rpm_header *header, const struct file *file, uint64_t *offset,
		       uint64_t *size, struct cause *cause)
{
	uint8_t bytes[INTRO_SIZE] = { 0 };
	struct cursor cursor = cursor_be((struct span){ bytes, sizeof(bytes) });
	int r = file_read(file, *offset, bytes, sizeof(bytes));
	uint32_t magic = cursor_u32(&cursor);
	uint64_t index_size;

	if (r < 0 && r != -ENODATA)
		return cause_errno(cause, r);
	cursor_u32(&cursor);
	index_size = (uint64_t)INDEX_ENTRY_SIZE * cursor_u32(&cursor);
	*size = index_size + cursor_u32(&cursor);
	*offset += INTRO_SIZE + *size;
	if (magic != HEADER_MAGIC || *offset > file->size)
		return cause_set(cause, -EBADMSG, "its header is truncated or corrupt");
	if (*size >> 20 >= MAX_HEADER_MB)
		return cause_set(cause, -EFBIG, "its header is over the limit of %d MB",
				 MAX_HEADER_MB);
	header->index_size = (size_t)index_size;
	return 0;
}

/* The signatures come first, in a header of their own that is padded to eight bytes. */
int rpm_header_read(struct rpm_header *header, const struct file *file, struct cause *cause)
{
	uint8_t magic[4] = { 0 };
	struct cursor lead = cursor_be((struct span){ magic, sizeof(magic) });
	uint64_t size;
	int r = file_read(file, 0, magic, sizeof(magic));

	if (r < 0 && r != -ENODATA)
		return cause_errno(cause, r);
	if (cursor_u32(&lead) != LEAD_MAGIC)
		return cause_set(cause, -EBADMSG, "not an rpm package");
	header->payload = LEAD_SIZE;
	r = pass_header(header, file, &header->payload, &size, cause);
	if (r < 0)
		return r;
	header->payload += -header->payload % 8;
	r = pass_header(header, file, &header->payload, &size, cause);
	if (r < 0)
		return r;
	r = file_append_to(file, header->payload - size, size, &header->bytes);
	return r < 0 ? cause_errno(cause, r) : 0;
}

struct rpm_values rpm_header_find(const struct rpm_header *header, enum rpm_tag tag)
{
	struct span bytes = buffer_span(&header->bytes);
	struct cursor index = cursor_be(span_slice(bytes, 0, header->index_size));
	struct rpm_values values = { cursor_be(span_slice(bytes, header->index_size, bytes.size)),
				     0 };

	while (cursor_left(&index) > 0) {
		struct cursor entry = cursor_be(cursor_take(&index, INDEX_ENTRY_SIZE));

		if (cursor_u32(&entry) != tag)
			continue;
		cursor_u32(&entry); /* the type, which the tag implies */
		cursor_seek(&values.cursor, cursor_u32(&entry));
		values.count = cursor_u32(&entry);
		values.cursor.overrun |= values.count > cursor_left(&values.cursor);
		values.count = values.cursor.overrun ? 0 : values.count;
		return values;
	}
	cursor_take(&values.cursor, cursor_left(&values.cursor));
	return values;
}

struct span rpm_header_text(const struct rpm_header *header, enum rpm_tag tag)
{
	struct rpm_values values = rpm_header_find(header, tag);

	return span_of(cursor_string(&values.cursor));
}

void rpm_header_release(struct rpm_header *header)
{
	buffer_release(&header->bytes);
}

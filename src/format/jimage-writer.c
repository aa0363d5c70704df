#include "format/jimage-writer.h"

#include "format/jimage-hash.h"
#include "format/jimage-layout.h"
#include "format/jimage-preview.h"
#include "format/jimage-tree.h"
#include "format/jimage.h"

enum {
	COMPRESSED_HEADER_SIZE = 29
};

static void put_number(uint8_t *target, bool big_endian, uint64_t value, size_t width)
{
	for (size_t i = 0; i < width; i++)
		target[big_endian ? width - 1 - i : i] = (uint8_t)(value >> (8 * i));
}

static int hash_names(const struct jimage_index *index, struct perfect_hash *hash,
		      struct cause *cause)
{
	_cleanup_free_ struct span *names = calloc(index->locations.count, sizeof(*names));
	int r;

	if (!names)
		return -ENOMEM;
	for (size_t i = 0, start = 0; i < index->locations.count; i++) {
		names[i] = span_slice(buffer_span(&index->names), start,
				      index->locations.items[i].name_end);
		start += names[i].size;
	}
	r = perfect_hash_build(hash, names, index->locations.count);
	return r == -EEXIST ? cause_set(cause, r, "two resources have names of one hash") : r;
}

static void pad(struct buffer *table)
{
	while (table->size % sizeof(uint32_t) != 0 && !table->failed)
		buffer_append_byte(table, 0);
}

static int write_head(struct jimage_writer *writer, struct jimage_index *index, struct cause *cause)
{
	_cleanup_perfect_hash_ struct perfect_hash hash = { 0 };
	struct buffer *head = &writer->head;
	int r;

	pad(&index->attributes);
	pad(&index->strings);
	if (index->failed || index->strings.failed || index->attributes.failed ||
	    index->names.failed || index->directories.failed)
		return -ENOMEM;
	if (index->names.size > JIMAGE_MAX_NAMES)
		return cause_set(cause, -E2BIG, "the names are over the limit of %d MB",
				 JIMAGE_MAX_NAMES >> 20);
	r = hash_names(index, &hash, cause);
	if (r < 0)
		return r;

	const size_t header[] = { IMAGE_MAGIC,
				  writer->marks_previews ? PREVIEW_VERSION : FIRST_VERSION,
				  0,
				  index->locations.count,
				  hash.slots,
				  index->attributes.size,
				  index->strings.size };
	for (size_t i = 0; i < ARRAY_SIZE(header); i++)
		jimage_append_word(head, writer->big_endian, header[i]);
	for (size_t i = 0; i < hash.slots; i++)
		jimage_append_word(head, writer->big_endian, hash.redirects[i]);
	for (size_t i = 0; i < hash.slots; i++)
		jimage_append_word(
			head, writer->big_endian,
			hash.owners[i] > 0 ? index->locations.items[hash.owners[i] - 1].offset : 0);
	for (size_t i = 0; i < index->count; i++)
		writer->numbers[i] += head->size;
	buffer_append(head, buffer_span(&index->attributes));
	buffer_append(head, buffer_span(&index->strings));
	writer->index_size = head->size;
	buffer_append(head, buffer_span(&index->directories));
	return buffer_status(head);
}

int jimage_writer_start(struct jimage_writer *writer, const struct jimage_item *items, size_t count,
			struct cause *cause)
{
	_cleanup_(jimage_index_release) struct jimage_index index = {
		items,
		count,
		writer->big_endian,
		.marks_previews = writer->marks_previews,
	};
	int r;

	writer->numbers = calloc(count + 1, sizeof(*writer->numbers));
	if (!writer->numbers)
		return -ENOMEM;
	/* Offset 0 is the empty string, and a location that is none. */
	buffer_append_byte(&index.strings, '\0');
	buffer_append_byte(&index.attributes, ATTRIBUTE_END);
	/* A reader may know these three by their offsets. */
	jimage_index_share(&index, span_of("class"));
	jimage_index_share(&index, span_of(MODULES_TOP));
	jimage_index_share(&index, span_of(PACKAGES_TOP));
	writer->codec = (uint32_t)jimage_index_share(&index, span_of(ZIP_CODEC));

	for (size_t i = 0; writer->marks_previews && i < count; i++)
		index.has_previews |= span_starts_with(items[i].name, JIMAGE_PREVIEW);
	for (size_t i = 0; i < count; i++) {
		if (items[i].module.size + items[i].name.size + 2 > JIMAGE_MAX_NAME)
			return cause_set(cause, -ENAMETOOLONG,
					 "a name in module %.*s is over the limit of %d bytes",
					 SPAN_ARGS(items[i].module), JIMAGE_MAX_NAME);
		writer->numbers[i] = jimage_index_add_resource(
			&index, &items[i],
			jimage_preview_marks(&index, items[i].module, items[i].name));
	}
	r = jimage_tree_add(&index, cause);
	return r < 0 ? r : write_head(writer, &index, cause);
}

int jimage_writer_compress(const struct jimage_writer *writer, struct compressor *compressor,
			   struct span content, struct buffer *out)
{
	size_t start = out->size;
	uint8_t *header;

	if (!buffer_extend(out, COMPRESSED_HEADER_SIZE) ||
	    compressor_append(compressor, content, out) < 0)
		return -ENOMEM;
	header = out->data + start;
	put_number(header, writer->big_endian, COMPRESSED_MAGIC, 4);
	put_number(header + 4, writer->big_endian, out->size - start - COMPRESSED_HEADER_SIZE, 8);
	put_number(header + 12, writer->big_endian, content.size, 8);
	put_number(header + 20, writer->big_endian, writer->codec, 4);
	put_number(header + 24, writer->big_endian, UINT32_MAX, 4); /* the codec has no settings */
	header[28] = 1;                                             /* and is the only one */
	return 0;
}

int jimage_writer_place(const struct jimage_writer *writer, size_t item, uint64_t offset,
			size_t stored_size, size_t size)
{
	const uint64_t numbers[] = { offset - writer->index_size, stored_size, size };
	uint8_t *attribute = writer->head.data + writer->numbers[item];

	if (offset + MAX(stored_size, size) > UINT32_MAX)
		return -EFBIG;
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++, attribute += 1 + NUMBER_WIDTH)
		put_number(attribute + 1, true, numbers[i], NUMBER_WIDTH);
	return 0;
}

void jimage_writer_release(struct jimage_writer *writer)
{
	buffer_release(&writer->head);
	free(TAKE_PTR(writer->numbers));
}

#include "format/jimage-index.h"

#include "format/classfile.h"
#include "format/jimage-layout.h"

void jimage_append_word(struct buffer *out, bool big_endian, uint64_t value)
{
	(big_endian ? buffer_append_be : buffer_append_le)(out, value, sizeof(uint32_t));
}

static size_t add_string(struct jimage_index *index, struct span text)
{
	size_t offset = index->strings.size;

	if (text.size == 0)
		return 0;
	buffer_append(&index->strings, text);
	buffer_append_byte(&index->strings, '\0');
	return offset;
}

size_t jimage_index_share(struct jimage_index *index, struct span text)
{
	size_t *offset = table_intern(&index->shared_strings, text, sizeof(*offset));

	index->failed |= !offset;
	if (offset && *offset == 0)
		*offset = add_string(index, text);
	return offset ? *offset : 0;
}

static void add_attribute(struct jimage_index *index, enum attribute kind, uint64_t value)
{
	size_t width = 1;

	if (value == 0)
		return;
	while (width < sizeof(uint32_t) && value >> (8 * width) > 0)
		width++;
	buffer_append_be(&index->attributes, (kind << 3 | (width - 1)) << (8 * width) | value,
			 1 + width);
}

/* Its name is what has been appended to the names since the last one. */
static void start_location(struct jimage_index *index)
{
	struct jimage_location *location = ARRAY_ADD(&index->locations);

	index->failed |= !location;
	if (location)
		*location = (struct jimage_location){ index->attributes.size, index->names.size };
}

void jimage_append_name(struct buffer *names, struct span module, struct span name)
{
	buffer_append_byte(names, '/');
	buffer_append(names, module);
	buffer_append(names, span_of(name.size > 0 ? "/" : ""));
	buffer_append(names, name);
}

size_t jimage_index_add_resource(struct jimage_index *index, const struct jimage_item *item,
				 unsigned marks)
{
	struct span parent = class_package(item->name);
	struct span base = span_slice(item->name, parent.size + (parent.size > 0), item->name.size);
	const uint8_t *dot = memrchr(base.data, '.', base.size);
	struct span extension = span_of("");
	size_t numbers;

	if (dot && dot + 1 < base.data + base.size) {
		extension = span_slice(base, (size_t)(dot + 1 - base.data), base.size);
		base.size -= extension.size + 1;
	}
	jimage_append_name(&index->names, item->module, item->name);
	start_location(index);
	add_attribute(index, ATTRIBUTE_MODULE, jimage_index_share(index, item->module));
	add_attribute(index, ATTRIBUTE_PARENT, jimage_index_share(index, parent));
	add_attribute(index, ATTRIBUTE_BASE, add_string(index, base));
	add_attribute(index, ATTRIBUTE_EXTENSION, jimage_index_share(index, extension));
	add_attribute(index, ATTRIBUTE_PREVIEW, marks);
	numbers = index->attributes.size;
	for (uint64_t kind = ATTRIBUTE_OFFSET; kind <= ATTRIBUTE_SIZE; kind++)
		buffer_append_be(&index->attributes,
				 (kind << 3 | (NUMBER_WIDTH - 1)) << (8 * NUMBER_WIDTH),
				 1 + NUMBER_WIDTH);
	buffer_append_byte(&index->attributes, ATTRIBUTE_END);
	return numbers;
}

/* /TOP itself has no module. */
size_t jimage_index_add_directory(struct jimage_index *index, const char *top, struct span path,
				  size_t start, unsigned marks)
{
	size_t name_start = index->names.size;
	size_t offset = index->attributes.size;

	jimage_append_name(&index->names, span_of(top), path);
	start_location(index);
	if (path.size > 0)
		add_attribute(index, ATTRIBUTE_MODULE, jimage_index_share(index, span_of(top)));
	else if (!index->names.failed)
		path = span_slice(buffer_span(&index->names), name_start, index->names.size);
	add_attribute(index, ATTRIBUTE_BASE, add_string(index, path));
	add_attribute(index, ATTRIBUTE_OFFSET, start);
	add_attribute(index, ATTRIBUTE_SIZE, index->directories.size - start);
	add_attribute(index, ATTRIBUTE_PREVIEW, marks);
	buffer_append_byte(&index->attributes, ATTRIBUTE_END);
	return offset;
}

void jimage_index_release(struct jimage_index *index)
{
	buffer_release(&index->strings);
	table_destroy(&index->shared_strings, free);
	buffer_release(&index->attributes);
	buffer_release(&index->names);
	free(index->locations.items);
	buffer_release(&index->directories);
}

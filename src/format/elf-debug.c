/* libelf wants a whole file at hand, and these are read as a stream from inside a jmod. */
#include "format/elf-debug.h"

#include <elf.h>

#include "base/cursor.h"

enum {
	MAX_NAMES = 1 << 20,
	MAX_ALIGNMENT = 1 << 16,
};

struct section {
	size_t index;
	uint64_t offset;
	uint64_t size;
	uint64_t alignment;
	bool is_debug;
};

struct layout {
	size_t word; /* 4 or 8 bytes */
	bool big_endian;
	uint64_t mapped_end;         /* of all that the loader reads */
	struct buffer table;         /* the section headers */
	ARRAY(struct section) after; /* those with bytes past MAPPED_END, by offset */
	size_t debug_count;
};

static void layout_release(struct layout *layout)
{
	buffer_release(&layout->table);
	free(layout->after.items);
}

static size_t section_header_size(const struct layout *layout)
{
	return 16 + 6 * layout->word;
}

static uint64_t field(const struct layout *layout, const struct buffer *bytes, size_t offset,
		      size_t width)
{
	struct cursor cursor = { buffer_span(bytes), .big_endian = layout->big_endian };

	cursor_seek(&cursor, offset);
	return cursor_uint(&cursor, width);
}

static void set_word(const struct layout *layout, uint8_t *target, uint64_t value)
{
	for (size_t i = 0; i < layout->word; i++)
		target[layout->big_endian ? layout->word - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* Here and below, -ENODATA means that the file is not one that we understand. */
static int find_mapped_end(const struct pieces *file, const struct buffer *header,
			   struct layout *layout, struct cause *cause)
{
	_cleanup_buffer_ struct buffer table = { 0 };
	const size_t word = layout->word;
	uint64_t offset = field(layout, header, 24 + word, word);
	size_t size = (size_t)field(layout, header, 30 + 3 * word, 2);
	size_t count = (size_t)field(layout, header, 32 + 3 * word, 2);
	int r;

	if (count == 0 || size != 8 + 6 * word)
		return -ENODATA;
	r = pieces_append(file, offset, count * size, &table, cause);
	if (r < 0)
		return r;

	layout->mapped_end = MAX(header->size, offset + table.size);
	for (size_t i = 0; i < count; i++) {
		uint64_t start = field(layout, &table, i * size + word, word);
		uint64_t length = field(layout, &table, i * size + 4 * word, word);

		if (start > file->size || length > file->size - start)
			return -ENODATA;
		layout->mapped_end = MAX(layout->mapped_end, start + length);
	}
	return 0;
}

static struct section section_at(const struct layout *layout, size_t index)
{
	const size_t start = index * section_header_size(layout);
	const size_t word = layout->word;
	uint64_t type = field(layout, &layout->table, start + 4, 4);

	return (struct section){
		.index = index,
		.offset = field(layout, &layout->table, start + 8 + 2 * word, word),
		.size = type == SHT_NOBITS || type == SHT_NULL
				? 0
				: field(layout, &layout->table, start + 8 + 3 * word, word),
		.alignment = field(layout, &layout->table, start + 16 + 4 * word, word),
	};
}

static bool is_debug_name(struct span names, uint64_t offset)
{
	struct span name = span_slice(names, (size_t)MIN(offset, names.size), names.size);

	return span_starts_with(name, ".debug_") || span_starts_with(name, ".zdebug_") ||
	       span_starts_with(name, ".gdb_index");
}

static int compare_sections(const void *a, const void *b)
{
	const struct section *left = a;
	const struct section *right = b;

	return left->offset != right->offset ? COMPARE(left->offset, right->offset)
					     : COMPARE(left->index, right->index);
}

static int list_sections(const struct pieces *file, size_t count, struct span names,
			 struct layout *layout)
{
	for (size_t i = 0; i < count; i++) {
		struct section section = section_at(layout, i);
		struct section *added;

		if (section.size == 0)
			continue;
		if (section.offset > file->size || section.size > file->size - section.offset)
			return -ENODATA;
		if (section.offset + section.size <= layout->mapped_end)
			continue;
		section.is_debug = is_debug_name(
			names, field(layout, &layout->table, i * section_header_size(layout), 4));
		layout->debug_count += section.is_debug;
		added = ARRAY_ADD(&layout->after);
		if (!added)
			return -ENOMEM;
		*added = section;
	}
	ARRAY_SORT(&layout->after, compare_sections);
	return 0;
}

static int read_layout(const struct pieces *file, struct layout *layout, struct cause *cause)
{
	_cleanup_buffer_ struct buffer header = { 0 };
	_cleanup_buffer_ struct buffer names = { 0 };
	struct section name_table;
	size_t count, word;
	int r = pieces_append(file, 0, sizeof(Elf64_Ehdr), &header, cause);

	if (r < 0)
		return r;
	if (!span_starts_with(buffer_span(&header), ELFMAG))
		return -ENODATA;
	word = layout->word = header.data[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	layout->big_endian = header.data[EI_DATA] == ELFDATA2MSB;
	r = find_mapped_end(file, &header, layout, cause);
	if (r < 0)
		return r;

	count = (size_t)field(layout, &header, 36 + 3 * word, 2);
	if (field(layout, &header, 34 + 3 * word, 2) != section_header_size(layout))
		return -ENODATA;
	r = pieces_append(file, field(layout, &header, 24 + 2 * word, word),
			  count * section_header_size(layout), &layout->table, cause);
	if (r < 0)
		return r;

	name_table = section_at(layout, (size_t)field(layout, &header, 38 + 3 * word, 2));
	r = pieces_append(file, name_table.offset, MIN(name_table.size, MAX_NAMES), &names, cause);
	return r < 0 ? r : list_sections(file, count, buffer_span(&names), layout);
}

int elf_find_debug(const struct pieces *file, bool *found, struct cause *cause)
{
	_cleanup_(layout_release) struct layout layout = { 0 };
	int r = read_layout(file, &layout, cause);

	*found = r >= 0 && layout.debug_count > 0;
	return r == -ENODATA ? 0 : r;
}

static void align(struct buffer *out, uint64_t alignment)
{
	while (alignment > 1 && out->size % MIN(alignment, MAX_ALIGNMENT) != 0 && !out->failed)
		buffer_append_byte(out, 0);
}

static int copy_sections(const struct pieces *file, struct layout *layout, size_t limit,
			 struct buffer *out, struct cause *cause)
{
	uint64_t reached = layout->mapped_end;

	for (size_t i = 0; i < layout->after.count; i++) {
		const struct section *section = &layout->after.items[i];
		uint8_t *header = layout->table.data + section->index * section_header_size(layout);
		int r;

		if (section->offset < reached)
			return -ENODATA;
		reached = section->offset + section->size;
		if (section->is_debug) {
			memset(header, 0, section_header_size(layout));
			continue;
		}
		align(out, section->alignment);
		if (out->size + section->size > limit)
			return -ENODATA;
		set_word(layout, header + 8 + 2 * layout->word, out->size);
		r = pieces_append(file, section->offset, section->size, out, cause);
		if (r < 0)
			return r;
	}
	return 0;
}

static int copy_without_debug(const struct pieces *file, size_t limit, struct buffer *out,
			      struct cause *cause)
{
	_cleanup_(layout_release) struct layout layout = { 0 };
	int r = read_layout(file, &layout, cause);

	if (r < 0)
		return r;
	if (layout.debug_count == 0 || layout.mapped_end > limit)
		return -ENODATA;
	r = pieces_append(file, 0, layout.mapped_end, out, cause);
	if (r < 0)
		return r;
	r = copy_sections(file, &layout, limit, out, cause);
	if (r < 0)
		return r;

	align(out, layout.word);
	set_word(&layout, out->data + 24 + 2 * layout.word, out->size);
	buffer_append(out, buffer_span(&layout.table));
	if (out->failed)
		return -ENOMEM;
	return out->size < file->size && out->size <= limit ? 0 : -ENODATA;
}

int elf_remove_debug(const struct pieces *file, size_t limit, struct buffer *out,
		     struct cause *cause)
{
	int r;

	buffer_truncate(out, 0);
	r = copy_without_debug(file, limit, out, cause);
	if (r < 0)
		buffer_truncate(out, 0);
	return r == -ENODATA ? 0 : r;
}

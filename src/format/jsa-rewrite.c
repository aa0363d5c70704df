/*
 * Rewrites an archive's path table. A name that is too long for its old place goes to the end of
 * the last region of the mapped block, which grows by whole pages if it must. No address changes,
 * and the pointers to names are already marked for relocation; only later file offsets move.
 */
#include "base/digest.h"
#include "format/jsa-layout.h"
#include "format/jsa.h"

enum {
	WORD = 8,
	MAX_ALIGNMENT = 2 << 20,
};

struct writer {
	const struct jsa *jsa;
	const struct jsa_layout *layout;
	struct cursor old;
	struct buffer *file;
	uint64_t alignment;
	size_t last;        /* the region that grows */
	struct buffer tail; /* what it gains */
	struct jsa_region regions[JSA_MAX_REGIONS];
};

static uint64_t round_up(uint64_t value, uint64_t unit)
{
	return (value + unit - 1) / unit * unit;
}

static void append_zeros(struct buffer *out, uint64_t count)
{
	uint8_t *added = buffer_extend(out, (size_t)count);

	if (added)
		memset(added, 0, (size_t)count);
}

/* jsa_open() has read every field that is written, so it is inside the file. */
static void put(struct buffer *out, uint64_t start, struct jsa_field field, uint64_t value)
{
	for (size_t i = 0; i < field.width && !out->failed; i++)
		out->data[start + field.offset + i] = (uint8_t)(value >> (8 * i));
}

static void put_entry(struct writer *writer, const struct jsa_path *path,
		      const struct jsa_edit *edit)
{
	const struct jsa_layout *layout = writer->layout;
	const struct jsa_path *like = &writer->jsa->paths.items[edit->like];
	struct buffer *file = writer->file;

	put(file, path->record, layout->record.type,
	    jsa_get(&writer->old, like->record, layout->record.type));
	put(file, path->record, layout->record.file_size, edit->size ? edit->size : like->size);
	if (edit->unversioned)
		put(file, path->record, layout->record.multi_release, false);
	put(file, path->record, layout->record.mtime, edit->mtime);
	put(file, path->record, layout->record.check_mtime, edit->mtime != 0);
	put(file, path->record, layout->record.from_manifest, edit->from_manifest);
}

/* Builds in BLOCK what the path's pointer is to lead to. Returns where the old block starts. */
static uint64_t build_name(struct writer *writer, const struct jsa_path *path, const char *name,
			   struct buffer *block)
{
	const struct jsa_layout *layout = writer->layout;
	uint64_t old_name = (uint64_t)((const uint8_t *)path->name - writer->jsa->bytes.data);
	struct span terminated = { (const uint8_t *)name, strlen(name) + 1 };
	uint64_t manifest_size;

	if (layout->record.name_pointer.width) {
		buffer_append_le(block, terminated.size, sizeof(uint32_t));
		buffer_append(block, terminated);
		return old_name - sizeof(uint32_t);
	}

	manifest_size = jsa_get(&writer->old, path->record, layout->record.manifest_size);
	buffer_append(block,
		      (struct span){ writer->file->data + path->record, layout->record.size });
	put(block, 0, layout->record.name_size, strlen(name));
	buffer_append(block, terminated);
	cursor_seek(&writer->old, old_name + strlen(path->name) + 1);
	buffer_append(block, cursor_take(&writer->old, manifest_size + 1));
	return path->record;
}

static int put_name(struct writer *writer, const struct jsa_path *path, const char *name)
{
	_cleanup_buffer_ struct buffer block = { 0 };
	const struct jsa_region *last = &writer->regions[writer->last];
	uint64_t start = build_name(writer, path, name, &block);
	uint64_t end = last->used + writer->tail.size;

	if (block.failed)
		return -ENOMEM;
	memset(writer->file->data + start, 0, block.size + strlen(path->name) - strlen(name));
	if (strlen(name) <= strlen(path->name)) {
		memcpy(writer->file->data + start, block.data, block.size);
		return 0;
	}

	append_zeros(&block, round_up(block.size, WORD) - block.size);
	append_zeros(&writer->tail, round_up(end, WORD) - end);
	buffer_append(&writer->tail, buffer_span(&block));
	put(writer->file, path->pointer, (struct jsa_field){ 0, WORD },
	    jsa_get(&writer->old, 0, writer->layout->base_address) + last->address +
		    round_up(end, WORD));
	return block.failed ? -ENOMEM : buffer_status(&writer->tail);
}

/*
 * Puts CONTENT at START, in the free space that ends at END, and moves what follows by whole pages
 * if that is too small. Returns by how much.
 */
static uint64_t fill(struct writer *writer, uint64_t start, uint64_t end, struct span content)
{
	struct buffer *file = writer->file;
	uint64_t room = end - start;
	uint64_t growth =
		content.size > room ? round_up(content.size - room, writer->alignment) : 0;
	size_t rest = file->size - (size_t)end;

	if (!buffer_extend(file, (size_t)growth))
		return 0;
	memmove(file->data + end + growth, file->data + end, growth > 0 ? rest : 0);
	memset(file->data + start, 0, (size_t)(room + growth));
	memcpy(file->data + start, content.data, content.size);

	for (size_t i = 0; i < writer->jsa->region_count; i++)
		if (writer->regions[i].offset >= end)
			writer->regions[i].offset += growth;
	return growth;
}

static void put_tail(struct writer *writer)
{
	struct jsa_region *last = &writer->regions[writer->last];
	uint64_t growth = fill(writer, last->offset + last->used,
			       last->offset + round_up(last->used, writer->alignment),
			       buffer_span(&writer->tail));

	last->used += writer->tail.size;
	put(writer->file, 0, writer->layout->core_size,
	    jsa_get(&writer->old, 0, writer->layout->core_size) + growth);
}

static void put_text(struct writer *writer, const char *class_path)
{
	const struct jsa *jsa = writer->jsa;
	_cleanup_buffer_ struct buffer text = { 0 };
	size_t start = (size_t)jsa->header_size;
	size_t end = start + (size_t)jsa_get(&writer->old, 0, writer->layout->table.text_size);
	size_t old = (size_t)((const uint8_t *)jsa->class_path - jsa->bytes.data);

	buffer_append(&text, span_slice(jsa->bytes, start, old));
	buffer_append(&text, span_of(class_path ? class_path : "/dev/null/none"));
	buffer_append_byte(&text, '\0');
	buffer_append_le(&text, class_path ? JSA_TEXT_CLASS_PATH : JSA_TEXT_MISSING_FILE,
			 sizeof(uint32_t));
	buffer_append(&text, span_slice(jsa->bytes,
					old + strlen(jsa->class_path) + 1 + sizeof(uint32_t), end));
	writer->file->failed |= text.failed;
	fill(writer, start, writer->regions[0].offset, buffer_span(&text));
	put(writer->file, 0, writer->layout->table.text_size, text.size);
}

static void put_header(struct writer *writer)
{
	const struct jsa_layout *layout = writer->layout;
	struct buffer *file = writer->file;

	for (size_t i = 0; i < writer->jsa->region_count; i++) {
		const struct jsa_region *region = &writer->regions[i];
		uint64_t start = layout->region.start + i * layout->region.stride;

		put(file, start, layout->region.offset, region->offset);
		put(file, start, layout->region.used, region->used);
		if (i <= writer->last)
			put(file, start, layout->region.crc,
			    crc32_of((struct span){ file->data + region->offset,
						    (size_t)region->used }));
	}
	put(file, JSA_HEADER_CRC, (struct jsa_field){ 0, sizeof(uint32_t) },
	    crc32_of(span_slice(buffer_span(file), layout->crc_start,
				(size_t)writer->jsa->header_size)));
}

/* Finds the end of the regions that follow one another both in memory and in the file. */
static bool find_last_region(struct writer *writer)
{
	const struct jsa *jsa = writer->jsa;
	uint64_t end = jsa->regions[0].offset;

	if (writer->alignment == 0 || writer->alignment > MAX_ALIGNMENT || end < jsa->header_size)
		return false;
	for (size_t i = 0; i < jsa->region_count; i++) {
		const struct jsa_region *region = &jsa->regions[i];

		if (region->used == 0 || region->offset != end ||
		    region->address - jsa->regions[0].address != end - jsa->regions[0].offset)
			break;
		writer->last = i;
		end += round_up(region->used, writer->alignment);
	}
	return writer->last > 0 && end <= jsa->bytes.size;
}

int jsa_rewrite(const struct jsa *jsa, const struct jsa_edit *edits, const char *class_path,
		struct buffer *out, struct cause *cause)
{
	struct writer writer = { jsa, jsa->layout, cursor_le(jsa->bytes), .file = out };
	int r;

	memcpy(writer.regions, jsa->regions, sizeof(writer.regions));
	writer.alignment = jsa_get(&writer.old, 0, jsa->layout->alignment);
	/* HotSpot then compares whole paths. Given a prefix, it can mistake one jar for another. */
	jsa_get(&writer.old, jsa->table_owner, jsa->layout->table.prefix_size);
	if (!find_last_region(&writer) || writer.old.overrun)
		return cause_set(cause, -EPROTONOSUPPORT,
				 "its regions are not laid out as expected");

	buffer_truncate(out, 0);
	buffer_append(out, jsa->bytes);
	put(out, jsa->table_owner, jsa->layout->table.prefix_size, 0);
	r = buffer_status(out);
	for (size_t i = 1; r >= 0 && i < jsa->paths.count; i++) {
		put_entry(&writer, &jsa->paths.items[i], &edits[i]);
		r = put_name(&writer, &jsa->paths.items[i], edits[i].name);
	}
	if (r >= 0)
		put_tail(&writer);
	if (r >= 0 && jsa->class_path)
		put_text(&writer, class_path);
	if (r >= 0 && !out->failed)
		put_header(&writer);
	buffer_release(&writer.tail);
	return r < 0 ? r : buffer_status(out);
}

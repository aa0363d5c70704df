#include "format/jsa.h"

#include <byteswap.h>

#include "base/digest.h"
#include "format/jsa-layout.h"

#define STATIC_MAGIC 0xf00baba2U
#define DYNAMIC_MAGIC 0xf00baba8U

static const struct jsa_field u32_field = { 0, 4 };
static const struct jsa_field pointer_field = { 0, 8 };

const char *jsa_kind_name(enum jsa_kind kind)
{
	static const char *const names[] = { "static", "dynamic", "aot" };

	return names[kind];
}

static const char *string_at(struct cursor *file, uint64_t offset)
{
	cursor_seek(file, offset);
	return cursor_string(file);
}

/* Where in the file an address is. Only the first regions hold anything with an address. */
static uint64_t locate(const struct jsa *jsa, struct cursor *file, uint64_t address)
{
	for (size_t i = 0; i < jsa->region_count; i++) {
		const struct jsa_region *region = &jsa->regions[i];

		if (address >= region->address && address - region->address < region->used)
			return region->offset + (address - region->address);
	}
	file->overrun = true;
	return 0;
}

/* Where in the file the pointer at OFFSET leads. */
static uint64_t follow(const struct jsa *jsa, struct cursor *file, uint64_t offset)
{
	uint64_t base = jsa_get(file, 0, jsa->layout->base_address);

	return locate(jsa, file, jsa_get(file, offset, pointer_field) - base);
}

static bool header_matches(struct jsa *jsa)
{
	const struct jsa_layout *layout = jsa->layout;
	struct cursor file = cursor_le(jsa->bytes);
	uint64_t fixed = jsa->kind == JSA_DYNAMIC ? layout->dynamic_size : layout->static_size;
	uint64_t name =
		layout->base.name_offset.width ? jsa_get(&file, 0, layout->base.name_size) : 0;

	jsa->header_size = fixed + name;
	jsa->crcs.header = (uint32_t)jsa_get(&file, JSA_HEADER_CRC, u32_field);
	if (layout->header_size.width && jsa_get(&file, 0, layout->header_size) != jsa->header_size)
		return false;
	return fixed > 0 && !file.overrun && jsa->header_size <= jsa->bytes.size &&
	       crc32_of(span_slice(jsa->bytes, layout->crc_start, (size_t)jsa->header_size)) ==
		       jsa->crcs.header;
}

/* The one of its format that its header matches, or else any of that format, or NULL. */
static const struct jsa_layout *choose_layout(struct jsa *jsa)
{
	jsa->layout = jsa_layout_find(jsa->format, NULL);
	while (jsa->layout && !header_matches(jsa) && jsa_layout_find(jsa->format, jsa->layout))
		jsa->layout = jsa_layout_find(jsa->format, jsa->layout);
	return jsa->layout;
}

static void read_regions(struct jsa *jsa, struct cursor *file)
{
	const struct jsa_layout *layout = jsa->layout;

	jsa->region_count = layout->region.count;
	for (size_t i = 0; i < jsa->region_count; i++) {
		uint64_t start = layout->region.start + i * layout->region.stride;
		struct jsa_region *region = &jsa->regions[i];

		region->crc = (uint32_t)jsa_get(file, start, layout->region.crc);
		region->offset = jsa_get(file, start, layout->region.offset);
		region->address = jsa_get(file, start, layout->region.address);
		region->used = jsa_get(file, start, layout->region.used);
		jsa->crcs.regions[i] = region->crc;
		if (region->used > 0) {
			cursor_seek(file, region->offset);
			cursor_take(file, region->used);
		}
	}
}

static void read_base(struct jsa *jsa, struct cursor *file)
{
	const struct jsa_layout *layout = jsa->layout;
	uint64_t name = layout->base.name_offset.width ? jsa_get(file, 0, layout->base.name_offset)
						       : jsa->header_size;

	cursor_seek(file, layout->base.crcs);
	jsa->base_crcs.header = cursor_u32(file);
	for (size_t i = 0; i < jsa->region_count; i++)
		jsa->base_crcs.regions[i] = cursor_u32(file);
	if (jsa_get(file, 0, layout->base.name_size) > 0 &&
	    !jsa_get(file, 0, layout->base.is_default))
		jsa->base_name = string_at(file, name);
}

/* The text is a run of names, each followed by its kind, and then a word of 0. No CRC covers it. */
static void read_text(struct jsa *jsa, struct cursor *file)
{
	uint64_t size = jsa_get(file, 0, jsa->layout->table.text_size);
	struct cursor text;

	cursor_seek(file, jsa->header_size);
	text = cursor_le(cursor_take(file, size));
	while (cursor_left(&text) > sizeof(uint32_t) && !jsa->class_path) {
		const char *name = cursor_string(&text);

		if (cursor_u32(&text) == JSA_TEXT_CLASS_PATH)
			jsa->class_path = name;
	}
	file->overrun |= text.overrun;
}

/* SLOT is the entry's place in the table. */
static void read_path(const struct jsa *jsa, struct cursor *file, uint64_t slot,
		      struct jsa_path *path)
{
	const struct jsa_layout *layout = jsa->layout;
	uint64_t record = layout->table.count.width ? slot : follow(jsa, file, slot);
	uint64_t size;

	path->record = record;
	path->size = jsa_get(file, record, layout->record.file_size);
	path->mtime = jsa_get(file, record, layout->record.mtime);
	path->from_manifest = jsa_get(file, record, layout->record.from_manifest);
	path->missing =
		(int64_t)jsa_get(file, record, layout->record.type) == layout->record.missing_type;

	if (layout->record.name_pointer.width) {
		uint64_t array;

		path->pointer = record + layout->record.name_pointer.offset;
		array = follow(jsa, file, path->pointer);
		size = jsa_get(file, array, u32_field) - 1;
		path->name = cursor_string(file);
	} else {
		uint64_t manifest = jsa_get(file, record, layout->record.manifest_size);

		path->pointer = slot;
		size = jsa_get(file, record, layout->record.name_size);
		path->name = string_at(file, record + layout->record.size);
		path->manifest = cursor_take(file, manifest);
		cursor_u8(file);
	}
	file->overrun |= strlen(path->name) != size;
}

static int read_paths(struct jsa *jsa, struct cursor *file)
{
	const struct jsa_layout *layout = jsa->layout;
	uint64_t table = locate(
		jsa, file, jsa_get(file, 0, layout->table.address) << layout->table.address_shift);
	uint64_t stride = layout->table.count.width ? layout->record.size : pointer_field.width;
	uint64_t first_module;
	uint64_t count;

	if (layout->table.indirect) {
		jsa->table_owner = table;
		table = follow(jsa, file, table);
	}
	count = layout->table.count.width ? jsa_get(file, 0, layout->table.count)
					  : jsa_get(file, table, u32_field);
	first_module = jsa_get(file, jsa->table_owner, layout->table.first_module);
	file->overrun |= count == 0 || count > JSA_MAX_PATHS;

	for (uint64_t i = 0; i < count && !file->overrun; i++) {
		struct jsa_path *path = ARRAY_ADD(&jsa->paths);

		if (!path)
			return -ENOMEM;
		read_path(jsa, file, table + pointer_field.width + i * stride, path);
		path->is_module = i > 0 && i >= first_module && !path->missing;
	}
	return 0;
}

static int read_as(struct jsa *jsa, const struct jsa_layout *layout, struct cause *cause)
{
	struct cursor file = cursor_le(jsa->bytes);
	int r;

	jsa->layout = layout;
	if (!jsa->layout)
		return cause_set(cause, -EPROTONOSUPPORT,
				 "has format %u, whose layout this jvmdb does not know",
				 jsa->format);
	if (!header_matches(jsa))
		return cause_set(cause, -EPROTONOSUPPORT,
				 "its header fails its CRC: damaged, or a layout of format %u that "
				 "this jvmdb does not know",
				 jsa->format);

	jsa->feature = jsa->layout->feature;
	jsa->vm = string_at(&file, jsa->layout->vm);
	if (jsa_get(&file, 0, jsa->layout->aot_linked) && jsa->kind == JSA_STATIC)
		jsa->kind = JSA_AOT;
	read_regions(jsa, &file);
	if (file.overrun)
		return cause_set(cause, -EBADMSG, "damaged: the file is truncated");

	if (jsa->kind == JSA_DYNAMIC)
		read_base(jsa, &file);
	if (jsa->layout->table.text_size.width)
		read_text(jsa, &file);
	r = read_paths(jsa, &file);
	if (r < 0)
		return r;
	if (file.overrun)
		return cause_set(cause, -EBADMSG, "damaged: its table of jars makes no sense");
	return r;
}

/* What a rewrite would touch must be what it is taken for. */
static bool bears_out(const struct jsa *jsa)
{
	struct cursor file = cursor_le(jsa->bytes);
	uint64_t prefix = jsa_get(&file, jsa->table_owner, jsa->layout->table.prefix_size);
	uint64_t first_module = jsa_get(&file, jsa->table_owner, jsa->layout->table.first_module);
	const char *first = jsa->paths.items[jsa->paths.count > 1].name;

	return jsa->paths.items[0].size > 0 && first_module > 0 &&
	       first_module <= jsa->paths.count &&
	       (prefix == 0 || (prefix <= strlen(first) && first[prefix - 1] == '/'));
}

/* BLANK has what every layout has in the same place. Gives -ENOENT if no guess is right. */
static int read_by_guess(struct jsa *jsa, const struct jsa *blank)
{
	_cleanup_free_ struct jsa_layout *layout = malloc(sizeof(*layout));
	struct cause cause;

	for (unsigned attempt = 0; layout && jsa_layout_guess(blank->bytes, attempt, layout);
	     attempt++) {
		_cleanup_jsa_ struct jsa trial = *blank;
		int r = read_as(&trial, layout, &cause);

		if (r == -ENOMEM)
			return r;
		if (r < 0 || !bears_out(&trial))
			continue;
		jsa_close(jsa);
		*jsa = trial;
		jsa->guessed = TAKE_PTR(layout);
		trial = *blank;
		return 0;
	}
	return layout ? -ENOENT : -ENOMEM;
}

int jsa_open(struct jsa *jsa, struct span bytes, struct cause *cause)
{
	struct cursor file = cursor_le(bytes);
	uint32_t magic = cursor_u32(&file);
	const struct jsa blank = {
		.bytes = bytes,
		.kind = magic == DYNAMIC_MAGIC ? JSA_DYNAMIC : JSA_STATIC,
		.format = (uint32_t)jsa_get(&file, JSA_FORMAT, u32_field),
	};
	int r, guessed;

	*jsa = blank;
	if (bswap_32(magic) == STATIC_MAGIC || bswap_32(magic) == DYNAMIC_MAGIC) {
		jsa->kind = bswap_32(magic) == DYNAMIC_MAGIC ? JSA_DYNAMIC : JSA_STATIC;
		jsa->format = bswap_32(jsa->format);
		return cause_set(
			cause, -EPROTONOSUPPORT,
			"is of a big-endian machine, whose layout this jvmdb does not know");
	}
	if (file.overrun || (magic != STATIC_MAGIC && magic != DYNAMIC_MAGIC))
		return cause_set(cause, -ENOEXEC, "damaged, or not a CDS archive");
	r = read_as(jsa, choose_layout(jsa), cause);
	if (r >= 0 || r == -ENOMEM)
		return r;
	guessed = read_by_guess(jsa, &blank);
	return guessed == -ENOENT ? r : guessed;
}

int jsa_verify(const struct jsa *jsa, struct cause *cause)
{
	for (size_t i = 0; i < jsa->region_count; i++) {
		const struct jsa_region *region = &jsa->regions[i];

		if (region->used > 0 &&
		    crc32_of(span_slice(jsa->bytes, (size_t)region->offset,
					(size_t)(region->offset + region->used))) != region->crc)
			return cause_set(cause, -EBADMSG, "damaged: region %zu fails its CRC", i);
	}
	return 0;
}

void jsa_close(struct jsa *jsa)
{
	free(jsa->paths.items);
	free(jsa->guessed);
	*jsa = (struct jsa){ 0 };
}

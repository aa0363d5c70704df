#include "format/jimage.h"

#include "base/cursor.h"
#include "base/text.h"
#include "format/compact-cp.h"
#include "format/deflate.h"
#include "format/jimage-layout.h"

enum {
	MAX_LAYERS = 4
};

static int corrupt(struct cause *cause)
{
	return cause_set(cause, -EBADMSG, "the module image is truncated or corrupt");
}

static const char *string_at(struct cursor *strings, uint64_t offset)
{
	cursor_seek(strings, offset);
	return cursor_string(strings);
}

static bool read_attributes(struct cursor location, uint64_t values[ATTRIBUTE_COUNT])
{
	for (uint8_t byte; (byte = cursor_u8(&location)) >> 3 != ATTRIBUTE_END;) {
		if (byte >> 3 >= ATTRIBUTE_COUNT)
			return false;
		values[byte >> 3] = cursor_uint(&location, (byte & 7U) + 1);
	}
	return !location.overrun;
}

/* The resource's name goes to the end of IMAGE->names, which may still move. */
static int add_resource(struct jimage *image, struct cursor location, struct cursor data,
			struct cause *cause)
{
	struct cursor strings = cursor_be(image->strings);
	uint64_t values[ATTRIBUTE_COUNT] = { 0 };
	struct jimage_resource *resource;
	const char *module, *parent, *extension;
	uint64_t stored_size;

	if (!read_attributes(location, values))
		return corrupt(cause);
	module = string_at(&strings, values[ATTRIBUTE_MODULE]);
	if (strings.overrun)
		return corrupt(cause);
	/* These are the directories of the jrt file system. */
	if (!*module || streq(module, MODULES_TOP) || streq(module, PACKAGES_TOP))
		return 0;

	parent = string_at(&strings, values[ATTRIBUTE_PARENT]);
	if (image->listing == JIMAGE_NO_PACKAGES && *parent)
		return 0;
	extension = string_at(&strings, values[ATTRIBUTE_EXTENSION]);
	buffer_append(&image->names, span_of(parent));
	buffer_append(&image->names, span_of(*parent ? "/" : ""));
	buffer_append(&image->names, span_of(string_at(&strings, values[ATTRIBUTE_BASE])));
	buffer_append(&image->names, span_of(*extension ? "." : ""));
	buffer_append(&image->names, span_of(extension));
	buffer_append_byte(&image->names, '\0');

	resource = ARRAY_ADD(&image->resources);
	if (!resource)
		return -ENOMEM;
	stored_size = values[ATTRIBUTE_STORED_SIZE];
	cursor_seek(&data, values[ATTRIBUTE_OFFSET]);
	*resource = (struct jimage_resource){
		.module = module,
		.stored = cursor_take(&data, stored_size ? stored_size : values[ATTRIBUTE_SIZE]),
		.size = (size_t)values[ATTRIBUTE_SIZE],
		.compressed = stored_size > 0,
	};
	if (strings.overrun || data.overrun || values[ATTRIBUTE_SIZE] > JIMAGE_MAX_RESOURCE ||
	    image->names.size > JIMAGE_MAX_NAMES)
		return corrupt(cause);
	return buffer_status(&image->names);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct jimage_resource *)a)->name,
		      ((const struct jimage_resource *)b)->name);
}

static int compare_resources(const void *a, const void *b)
{
	const char *left = ((const struct jimage_resource *)a)->module;
	const char *right = ((const struct jimage_resource *)b)->module;
	int order = left == right ? 0 : strcmp(left, right);

	return order != 0 ? order : compare_names(a, b);
}

static int group_by_module(struct jimage *image)
{
	struct cursor names = cursor_be(buffer_span(&image->names));
	struct jimage_module *module = NULL;

	for (size_t i = 0; i < image->resources.count; i++)
		image->resources.items[i].name = cursor_string(&names);
	ARRAY_SORT(&image->resources, compare_resources);

	for (size_t i = 0; i < image->resources.count; i++) {
		const struct jimage_resource *resource = &image->resources.items[i];

		if (!module || !streq(module->name, resource->module)) {
			module = ARRAY_ADD(&image->modules);
			if (!module)
				return -ENOMEM;
			*module = (struct jimage_module){ resource->module, resource, 0 };
		}
		module->count++;
	}
	return 0;
}

static struct cursor header_of(struct span bytes)
{
	struct cursor file = cursor_le(bytes);

	file.big_endian = cursor_u32(&file) != IMAGE_MAGIC;
	cursor_seek(&file, 0);
	return file;
}

int jimage_check_version(struct span bytes, struct cause *cause)
{
	struct cursor file = header_of(bytes);
	uint32_t version;

	if (cursor_u32(&file) != IMAGE_MAGIC)
		return cause_set(cause, -EBADMSG, "not a module image");
	version = cursor_u32(&file);
	if (version != FIRST_VERSION && version != PREVIEW_VERSION && !file.overrun)
		return cause_set(
			cause, -EPROTONOSUPPORT,
			"the module image has version %u.%u, and this jvmdb reads 1.0 and 1.1",
			version >> 16, version & 0xffff);
	return 0;
}

uint64_t jimage_index_size(struct span bytes)
{
	struct cursor file = header_of(bytes);
	uint64_t size;

	cursor_take(&file, 16);
	size = 8 * (uint64_t)cursor_u32(&file);
	size += cursor_u32(&file);
	size += cursor_u32(&file);
	return HEADER_SIZE + size;
}

struct tables {
	struct cursor redirects;
	struct cursor offsets;
	struct cursor locations;
	struct cursor data;
	uint32_t slots;
};

static int read_tables(struct jimage *image, struct span bytes, struct tables *tables,
		       struct cause *cause)
{
	struct cursor file = header_of(bytes);
	uint32_t locations_size, strings_size;
	int r = jimage_check_version(bytes, cause);

	if (r < 0)
		return r;
	cursor_u32(&file); /* the magic */
	image->marks_previews = cursor_u32(&file) == PREVIEW_VERSION;
	cursor_take(&file, 8); /* flags and count */
	tables->slots = cursor_u32(&file);
	locations_size = cursor_u32(&file);
	strings_size = cursor_u32(&file);
	tables->redirects = cursor_le(cursor_take(&file, 4 * (uint64_t)tables->slots));
	tables->offsets = cursor_le(cursor_take(&file, 4 * (uint64_t)tables->slots));
	image->big_endian = tables->redirects.big_endian = tables->offsets.big_endian =
		file.big_endian;
	tables->locations = cursor_be(cursor_take(&file, locations_size));
	image->strings = cursor_take(&file, strings_size);
	tables->data = cursor_be(cursor_take(&file, cursor_left(&file)));
	return file.overrun ? corrupt(cause) : 0;
}

int jimage_open(struct jimage *image, struct span bytes, enum jimage_listing listing,
		struct cause *cause)
{
	struct tables tables;
	int r;

	*image = (struct jimage){ .listing = listing };
	r = read_tables(image, bytes, &tables, cause);
	while (r >= 0 && cursor_left(&tables.offsets) > 0) {
		cursor_seek(&tables.locations, cursor_u32(&tables.offsets));
		r = add_resource(image, tables.locations, tables.data, cause);
	}
	return r < 0 ? r : group_by_module(image);
}

int jimage_open_one(struct jimage *image, struct span bytes, const char *name, struct cause *cause)
{
	struct tables tables;
	uint32_t redirect, slot;
	int r;

	*image = (struct jimage){ .listing = JIMAGE_ALL };
	r = read_tables(image, bytes, &tables, cause);
	if (r < 0 || tables.slots == 0)
		return r;

	/* It is 0 for no name, the complement of a slot, or the seed of a second hash. */
	cursor_seek(&tables.redirects,
		    4 * (uint64_t)(hash_name(span_of(name), HASH_FACTOR) % tables.slots));
	redirect = cursor_u32(&tables.redirects);
	if (redirect == 0)
		return 0;
	slot = redirect > INT32_MAX ? ~redirect : hash_name(span_of(name), redirect) % tables.slots;
	cursor_seek(&tables.offsets, 4 * (uint64_t)slot);
	cursor_seek(&tables.locations, cursor_u32(&tables.offsets));
	if (tables.offsets.overrun)
		return corrupt(cause);
	r = add_resource(image, tables.locations, tables.data, cause);
	return r < 0 ? r : group_by_module(image);
}

void jimage_close(struct jimage *image)
{
	buffer_release(&image->names);
	free(image->resources.items);
	free(image->modules.items);
	*image = (struct jimage){ 0 };
}

static int compare_to_module(const void *name, const void *module)
{
	return span_compare(*(const struct span *)name,
			    span_of(((const struct jimage_module *)module)->name));
}

const struct jimage_module *jimage_module_named(const struct jimage *image, struct span name)
{
	return ARRAY_FIND(&image->modules, &name, compare_to_module);
}

const struct jimage_module *jimage_module(const struct jimage *image, const char *name)
{
	return jimage_module_named(image, span_of(name));
}

const struct jimage_resource *jimage_find(const struct jimage_module *module, const char *name)
{
	const struct jimage_resource key = { .name = name };

	return module ? ARRAY_FIND(module, &key, compare_names) : NULL;
}

/* Undoes the outermost compression. */
static int expand_layer(const struct jimage *image, struct span input, struct buffer *out)
{
	struct cursor cursor = { .bytes = input, .big_endian = image->big_endian };
	struct cursor strings = cursor_be(image->strings);
	uint64_t stored_size, size;
	struct span payload;
	const char *codec;

	cursor_u32(&cursor); /* the magic */
	stored_size = cursor_u64(&cursor);
	size = cursor_u64(&cursor);
	codec = string_at(&strings, cursor_u32(&cursor));
	cursor_take(&cursor, 5); /* the codec's settings, and whether this is the last layer */
	payload = cursor_take(&cursor, stored_size);
	if (cursor.overrun || strings.overrun || size > JIMAGE_MAX_RESOURCE)
		return -EBADMSG;

	if (streq(codec, ZIP_CODEC))
		return deflate_expand(payload, DEFLATE_ZLIB, (size_t)size, out);
	return streq(codec, "compact-cp") ? compact_cp_expand(payload, image->strings, out)
					  : -EPROTONOSUPPORT;
}

int jimage_read(const struct jimage *image, const struct jimage_resource *resource,
		struct buffer *scratch, struct span *content, struct cause *cause)
{
	int r = 0;

	*content = resource->stored;
	for (size_t layer = 1; resource->compressed && r == 0; layer++) {
		struct cursor start = { .bytes = *content, .big_endian = image->big_endian };
		struct buffer next = { 0 };

		if (cursor_u32(&start) != COMPRESSED_MAGIC)
			break;
		r = layer < MAX_LAYERS ? expand_layer(image, *content, &next) : -EBADMSG;
		buffer_release(scratch);
		*scratch = next;
		*content = buffer_span(scratch);
	}
	if (r == -ENOMEM || (r == 0 && content->size == resource->size))
		return r;
	return cause_set(cause, -EBADMSG, "/%s/%s %s", resource->module, resource->name,
			 r == -EPROTONOSUPPORT ? "has an unknown compression" : "is corrupt");
}

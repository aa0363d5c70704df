#include "java/skeleton-write.h"

#include "base/text.h"
#include "format/delta.h"
#include "format/manifest.h"
#include "format/module-info.h"
#include "java/jar-path.h"
#include "java/nested.h"
#include "java/package-guard.h"
#include "java/skeleton-encoder.h"

enum {
	MAX_READ_MB = 1024,   /* of all the entries that are read */
	MAX_ENCODED_MB = 256, /* of the skeleton, before it is compressed */
};

/* The file is walked twice, since the names of all entries come before the first class. */
struct skeleton_writer {
	struct class_encoder encoder;
	struct buffer names, entries, parts;
	struct buffer last_name;
	size_t entry_count, name_bytes, part_count;
	struct jni_exports exports, embedded;
	size_t embedded_count;
	uint64_t read_size, nested_size;
	unsigned traits;
	int error; /* it ends the walk, whatever part it was met in */
	struct cause *cause;
};

static void writer_release(struct skeleton_writer *writer)
{
	class_encoder_release(&writer->encoder);
	buffer_release(&writer->names);
	buffer_release(&writer->entries);
	buffer_release(&writer->parts);
	buffer_release(&writer->last_name);
	strings_release(&writer->exports.symbols);
	strings_release(&writer->embedded.symbols);
}

static void append_string(struct buffer *out, const char *text)
{
	buffer_append(out, (struct span){ (const uint8_t *)text, strlen(text) + 1 });
}

static int check_limits(struct skeleton_writer *writer)
{
	size_t size = class_encoder_size(&writer->encoder) + writer->entries.size;

	if (writer->error == 0 && (writer->read_size >> 20 >= MAX_READ_MB))
		writer->error = cause_set(writer->cause, -EFBIG,
					  "its classes are over the limit of %d MB", MAX_READ_MB);
	if (writer->error == 0 && size >> 20 >= MAX_ENCODED_MB)
		writer->error = cause_set(writer->cause, -EFBIG,
					  "its names are over the limit of %d MB", MAX_ENCODED_MB);
	return writer->error;
}

/* A class folder has the manifest and the signatures of the jar that it is in. */
static bool is_about_jar(struct span name)
{
	return manifest_is_entry(name) || jar_path_is_signature(name) ||
	       jar_path_is_signature_block(name);
}

static bool is_listed(const struct zip_entry *entry, const char *folder)
{
	return entry->name.size > 0 && !span_ends_with(entry->name, "/") &&
	       (span_starts_with(entry->name, folder) || is_about_jar(entry->name));
}

static bool is_kept(struct span name)
{
	return is_about_jar(name) || span_has(name, JAR_SERVICES) ||
	       span_ends_with(name, MODULE_INFO) || jar_path_is_pom(name);
}

static enum entry_form form_of(struct span name, const char *folder)
{
	if (is_kept(name))
		return ENTRY_KEPT;
	/* The classes of a folder are with its own part. */
	return span_ends_with(name, ".class") && (*folder || !nested_in_folder(name)) ? ENTRY_CLASS
										      : ENTRY_NAMED;
}

static int add_names(void *data, const char *path, const struct zip *zip, const char *folder,
		     struct cause *cause)
{
	struct skeleton_writer *writer = data;
	struct zip_walk walk = zip_walk_of(zip, cause);

	(void)path;
	while (check_limits(writer) == 0 && zip_next(&walk)) {
		struct span name = walk.entry.name, last = buffer_span(&writer->last_name);
		size_t shared = 0;

		if (!is_listed(&walk.entry, folder))
			continue;
		while (shared < MIN(name.size, last.size) && name.data[shared] == last.data[shared])
			shared++;
		buffer_append_varint(&writer->names, shared);
		buffer_append_varint(&writer->names, name.size - shared);
		buffer_append(&writer->names, span_slice(name, shared, name.size));
		buffer_truncate(&writer->last_name, shared);
		buffer_append(&writer->last_name, span_slice(name, shared, name.size));
		class_encoder_add_entry(&writer->encoder, name);
		writer->name_bytes += name.size;
		if (form_of(name, folder) != ENTRY_NAMED)
			writer->read_size += MIN(walk.entry.size, CLASS_MAX_SIZE);
	}
	return walk.error;
}

static int skip_names(void *data, const char *path, const struct cause *cause)
{
	(void)data;
	(void)path;
	(void)cause;
	return 0;
}

/* SOURCE is NULL if the zip cannot be used, and then only its names are listed. */
static int add_entry(struct skeleton_writer *writer, const struct code_source *source,
		     const struct zip_entry *entry, enum entry_form form, struct buffer *bytes)
{
	bool is_tampered = false;
	struct cause cause;
	int r = form == ENTRY_NAMED ? 0 : code_source_read(source, entry, bytes, &cause);

	if (r >= 0 && form == ENTRY_CLASS)
		r = class_encoder_add(&writer->encoder, entry->name, buffer_span(bytes), &cause);
	if (r == -ENOMEM || (source && code_source_is_tampered(source, entry, &is_tampered) < 0))
		return -ENOMEM;
	if (r < 0)
		form = ENTRY_DAMAGED;
	buffer_append_byte(&writer->entries, (uint8_t)(form | (is_tampered ? ENTRY_TAMPERED : 0)));
	buffer_append_varint(&writer->entries, entry->size);
	buffer_append_le(&writer->entries, entry->crc, 4);
	if (form == ENTRY_KEPT || form == ENTRY_DAMAGED) {
		struct span content = r < 0 ? span_of(cause.text) : buffer_span(bytes);

		buffer_append_varint(&writer->entries, content.size);
		buffer_append(&writer->entries, content);
	}
	writer->entry_count++;
	return 0;
}

static int mention(void *encoder, struct span line)
{
	_cleanup_free_ char *name = class_name_internal(line);

	if (name)
		class_encoder_mention(encoder, span_of(name));
	return name ? 0 : -ENOMEM;
}

static int describe_file(struct skeleton_writer *writer, const struct code_source *source)
{
	struct cause cause;

	writer->traits = TRAIT_JAR | (code_source_is_program(source) ? TRAIT_PROGRAM : 0) |
			 (source_is_guarded(source) ? TRAIT_GUARDED : 0);
	for (size_t i = 0; i < source->services.count; i++)
		if (code_source_providers(source, &source->services.items[i], mention,
					  &writer->encoder, &cause) == -ENOMEM)
			return -ENOMEM;
	return 0;
}

static void append_part(struct skeleton_writer *writer, const char *name, const char *folder,
			const char *damage, struct digest digest, size_t first)
{
	append_string(&writer->parts, name);
	append_string(&writer->parts, folder);
	append_string(&writer->parts, damage);
	buffer_append(&writer->parts, HASH_SPAN(digest));
	buffer_append_varint(&writer->parts, writer->entry_count);
	buffer_append_varint(&writer->parts, first);
	writer->part_count++;
}

/* It takes the same entries as add_names() did, even if it then fails. */
static int add_part(void *data, const char *path, const struct zip *zip, const char *folder,
		    struct cause *cause)
{
	_cleanup_(code_source_freep) struct code_source *source = NULL;
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct skeleton_writer *writer = data;
	struct zip_walk walk = zip_walk_of(zip, cause);
	size_t first = writer->entry_count;
	int r = code_source_of_zip(path, zip, folder, 0, &source, cause);

	while (r != -ENOMEM && check_limits(writer) == 0 && zip_next(&walk))
		if (is_listed(&walk.entry, folder) &&
		    add_entry(writer, source, &walk.entry,
			      source ? form_of(walk.entry.name, folder) : ENTRY_NAMED, &bytes) < 0)
			return -ENOMEM;
	if (r < 0)
		return r;
	append_part(writer, path, folder, "", jar_digest(zip), first);
	if (!*path && describe_file(writer, source) < 0)
		return -ENOMEM;
	return *folder ? 0
		       : jni_exports_add_embedded(&writer->embedded, zip, &writer->embedded_count);
}

static int skip_part(void *data, const char *path, const struct cause *cause)
{
	struct skeleton_writer *writer = data;

	append_part(writer, path, "", cause->text, (struct digest){ 0 }, writer->entry_count);
	return 0;
}

static int walk_parts(struct skeleton_writer *writer, struct nested_walk walk,
		      const struct zip *zip)
{
	int r = walk.visit(writer, "", zip, "", writer->cause);

	if (r >= 0)
		r = nested_walk(&walk, "", zip);
	writer->nested_size = walk.size;
	return r < 0 ? r : check_limits(writer);
}

static void append_exports(struct buffer *out, const struct jni_exports *exports)
{
	buffer_append_byte(out, exports->has_on_load);
	buffer_append_varint(out, exports->symbols.count);
	for (size_t i = 0; i < exports->symbols.count; i++)
		append_string(out, exports->symbols.items[i]);
}

int skeleton_compress(struct span section, struct buffer *out)
{
	return delta_encode(span_of(""), section, DELTA_HASTY, out);
}

static int finish(const struct skeleton_writer *writer, struct skeleton_bytes *out)
{
	_cleanup_buffer_ struct buffer listing = { 0 };
	_cleanup_buffer_ struct buffer classes = { 0 };

	append_string(&listing, "");
	buffer_append_varint(&listing, writer->entry_count);
	buffer_append_varint(&listing, writer->name_bytes);
	buffer_append(&listing, buffer_span(&writer->names));
	buffer_append(&listing, buffer_span(&writer->entries));
	buffer_append_varint(&listing, writer->part_count);
	buffer_append(&listing, buffer_span(&writer->parts));
	append_exports(&listing, &writer->exports);
	append_exports(&listing, &writer->embedded);
	buffer_append_byte(&out->sections[SECTION_SUMMARY], (uint8_t)writer->traits);
	if (listing.failed || writer->names.failed || writer->entries.failed ||
	    writer->parts.failed || writer->last_name.failed ||
	    class_encoder_finish(&writer->encoder, &classes, &out->sections[SECTION_SUMMARY]) < 0 ||
	    skeleton_compress(buffer_span(&listing), &out->sections[SECTION_LISTING]) < 0)
		return -ENOMEM;
	return skeleton_compress(buffer_span(&classes), &out->sections[SECTION_CLASSES]);
}

int skeleton_write(const struct file *file, const struct zip *zip, bool is_elf,
		   struct skeleton_bytes *out, struct cause *cause)
{
	_cleanup_(writer_release) struct skeleton_writer writer = { .cause = cause };
	int r = is_elf ? jni_exports_add(&writer.exports, file, cause) : 0;

	if (r >= 0 && zip)
		r = walk_parts(&writer,
			       (struct nested_walk){ add_names, skip_names, .data = &writer }, zip);
	if (r >= 0 && zip)
		r = walk_parts(&writer,
			       (struct nested_walk){ add_part, skip_part, .data = &writer }, zip);
	out->has_natives = writer.exports.has_on_load || writer.exports.symbols.count > 0;
	out->expanded_size = writer.nested_size + (r < 0 ? 0 : writer.read_size);
	return r < 0 ? r : finish(&writer, out);
}

int skeleton_write_damage(const struct cause *why, struct skeleton_bytes *out)
{
	skeleton_bytes_release(out);
	buffer_append_byte(&out->sections[SECTION_SUMMARY], 0);
	if (out->sections[SECTION_SUMMARY].failed)
		return -ENOMEM;
	return skeleton_compress((struct span){ (const uint8_t *)why->text, strlen(why->text) + 1 },
				 &out->sections[SECTION_LISTING]);
}

size_t skeleton_bytes_size(const struct skeleton_bytes *bytes)
{
	size_t size = 0;

	for (int section = 0; section < SECTION_COUNT; section++)
		size += bytes->sections[section].size;
	return size;
}

void skeleton_bytes_release(struct skeleton_bytes *bytes)
{
	for (int section = 0; section < SECTION_COUNT; section++)
		buffer_release(&bytes->sections[section]);
}

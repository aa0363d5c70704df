#include "java/code-source.h"

#include <stdatomic.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "format/manifest.h"
#include "format/module-info.h"
#include "java/jar-path.h"
#include "java/nested.h"

enum {
	MAX_SIGNED_ENTRY = 1 << 30
};

/* A class file writes a character past U+FFFF as two surrogates, and a file name does not. */
static int respell(struct code_source *source, struct span *name)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	bool differs = false;

	for (size_t i = 0; i < name->size; i++)
		differs |= name->data[i] >= 0xf0;
	if (!differs || !utf8_valid(*name))
		return 0;
	utf8_append_as_modified(&text, *name);
	if (text.failed || strings_add(&source->names, buffer_text(&text)) < 0)
		return -ENOMEM;
	*name = span_of(source->names.items[source->names.count - 1]);
	return 0;
}

static int add_entry(struct code_source *source, struct span path, const struct zip_entry *stored)
{
	struct class_entry *entry;
	struct span name;

	if (span_starts_with(path, JAR_SERVICES) && !span_ends_with(path, "/")) {
		entry = ARRAY_ADD(&source->services);
		if (entry)
			*entry = (struct class_entry){
				span_slice(path, strlen(JAR_SERVICES), path.size), *stored, NULL
			};
		return entry ? 0 : -ENOMEM;
	}
	if (jar_path_is_pom(path)) {
		struct zip_entry *pom = ARRAY_ADD(&source->poms);

		if (pom)
			*pom = *stored;
		return pom ? 0 : -ENOMEM;
	}
	if (span_is(path, MODULE_INFO))
		source->module_info = *stored;
	if (span_is(path, MODULE_INFO) || !jar_path_is_class(path, &name))
		return 0;
	entry = respell(source, &name) < 0 ? NULL : ARRAY_ADD(&source->classes);
	if (!entry)
		return -ENOMEM;
	*entry = (struct class_entry){ name, *stored, NULL };
	return 0;
}

static int index_entries(struct code_source *source)
{
	struct span last = { 0 };

	for (size_t i = 0; i < source->classes.count; i++) {
		struct class_entry *entry = &source->classes.items[i];
		struct span package = class_package(entry->name);
		bool is_known = (i > 0 && span_equal(package, last)) ||
				table_get(&source->packages, package);

		if (table_put(&source->by_name, entry->name, entry) < 0 ||
		    (!is_known && table_put(&source->packages, package, entry) < 0))
			return -ENOMEM;
		last = package;
	}
	return 0;
}

static struct span without_extension(struct span path)
{
	const uint8_t *dot = memrchr(path.data, '.', path.size);

	return span_slice(path, 0, (size_t)(dot - path.data));
}

/* A signature block counts only if it has one of the FILES. A JVM passes over one it cannot read.
 */
static int read_signatures(struct code_source *source, const struct jar_entries *entries,
			   const struct table *files)
{
	int r = 0;

	for (size_t i = 0; r != -ENOMEM && i < entries->count; i++) {
		_cleanup_buffer_ struct buffer file = { 0 };
		_cleanup_buffer_ struct buffer block = { 0 };
		struct span path = entries->items[i].name;
		const struct zip_entry *stored_file =
			jar_path_is_signature_block(path)
				? table_get(files, without_extension(path))
				: NULL;
		struct cause cause;

		if (!stored_file)
			continue;
		r = code_source_read(source, stored_file, &file, &cause);
		if (r >= 0)
			r = code_source_read(source, &entries->items[i].stored, &block, &cause);
		if (r >= 0)
			r = signatures_add(&source->signatures, buffer_span(&source->manifest),
					   buffer_span(&file), buffer_span(&block));
	}
	return r == -ENOMEM ? r : 0;
}

static int add_entries(struct code_source *source, const struct jar_entries *entries,
		       const char *folder)
{
	_cleanup_table_ struct table signature_files = { 0 };
	int r = 0;

	source->may_seal = strcasestr(buffer_text(&source->manifest), "Sealed: true");
	for (size_t i = 0; r >= 0 && i < entries->count; i++) {
		struct span path = entries->items[i].name;

		if (jar_path_is_signature(path) &&
		    !table_get(&signature_files, without_extension(path)))
			r = table_put(&signature_files, without_extension(path),
				      &entries->items[i].stored);
		else if (*folder ? span_starts_with(path, folder) : !nested_in_folder(path))
			r = add_entry(source, span_slice(path, strlen(folder), path.size),
				      &entries->items[i].stored);
	}
	if (r >= 0 && signature_files.count > 0 && source->manifest.size > 0)
		r = read_signatures(source, entries, &signature_files);
	return r < 0 ? r : index_entries(source);
}

int code_source_of_zip(const char *path, const struct zip *zip, const char *folder,
		       unsigned release, struct code_source **out, struct cause *cause)
{
	_cleanup_(code_source_freep) struct code_source *source = calloc(1, sizeof(*source));
	_cleanup_(jar_entries_release) struct jar_entries entries = { 0 };
	int r;

	if (!source)
		return -ENOMEM;
	source->path = strdup(path);
	source->digest = jar_digest(zip);
	source->zip = (struct zip){ zip->file, .start = zip->start };
	buffer_append(&source->zip.directory, buffer_span(&zip->directory));
	if (!source->path || source->zip.directory.failed)
		return -ENOMEM;
	r = mapping_of(zip->file, &source->file);
	if (r < 0)
		return cause_errno(cause, r);
	r = jar_manifest(zip, &source->manifest, cause);
	if (r < 0)
		return r;
	r = jar_entries_read(&entries, &source->zip, *folder ? 0 : release, cause);
	if (r >= 0)
		r = add_entries(source, &entries, folder);
	if (r < 0)
		return r;
	source->zip.file = NULL;
	*out = TAKE_PTR(source);
	return 0;
}

static int add_stored_part(struct code_source *source, const char *path, unsigned release,
			   struct cause *cause)
{
	const struct skeleton *skeleton = source->skeleton;
	_cleanup_(jar_entries_release) struct jar_entries entries = { 0 };
	bool has_versions = false;
	int r = 0;

	source->path = text_format("%s%s", path, source->part->name);
	source->digest = source->part->digest;
	for (size_t i = source->part->first; r >= 0 && i < source->part->end; i++) {
		const struct zip_entry *entry = &skeleton->entries.items[i].stored;

		r = jar_entries_add(&entries, entry);
		if (r >= 0 && manifest_is_entry(entry->name))
			r = skeleton_read(skeleton, entry, &source->manifest, cause);
	}
	if (r >= 0 && !*source->part->folder)
		r = manifest_is_multi_release(buffer_span(&source->manifest), &has_versions);
	jar_entries_settle(&entries, has_versions ? release : 0);
	return r < 0          ? r
	       : source->path ? add_entries(source, &entries, source->part->folder)
			      : -ENOMEM;
}

int code_source_of_skeleton(const char *path, const struct skeleton_source *stored,
			    unsigned release, struct code_source **out, struct cause *cause)
{
	_cleanup_(code_source_freep) struct code_source *source = calloc(1, sizeof(*source));
	int r = source ? skeleton_open(stored, &source->skeleton, cause) : -ENOMEM;

	if (r < 0)
		return r;
	source->part = source->skeleton->parts.items;
	r = source->part ? add_stored_part(source, path, release, cause)
			 : cause_set(cause, NOT_A_ZIP, "not a zip file, or a truncated one");
	if (r >= 0)
		*out = TAKE_PTR(source);
	return r;
}

int code_source_of_part(const struct code_source *file, const struct skeleton_part *part,
			unsigned release, struct code_source **out, struct cause *cause)
{
	_cleanup_(code_source_freep) struct code_source *source = calloc(1, sizeof(*source));
	int r;

	if (!source)
		return -ENOMEM;
	source->skeleton = file->skeleton;
	source->part = part;
	source->is_inner = true;
	r = *part->damage ? cause_set(cause, -EBADMSG, "%s", part->damage)
			  : add_stored_part(source, file->path, release, cause);
	if (r >= 0)
		*out = TAKE_PTR(source);
	return r;
}

int code_source_of_directory(const char *path, struct strings *files, struct code_source **out)
{
	_cleanup_(code_source_freep) struct code_source *source = calloc(1, sizeof(*source));
	size_t count = files->count;

	if (!source)
		return -ENOMEM;
	*source = (struct code_source){ strdup(path), .digest = digest_of(span_of(path)),
					.names = *files, .is_directory = true };
	*files = (struct strings){ 0 };
	for (size_t i = 0; i < count; i++) {
		struct span name = span_of(source->names.items[i] + strlen(path) + 1);

		if (add_entry(source, name, &(struct zip_entry){ .name = name }) < 0)
			return -ENOMEM;
	}
	if (!source->path || index_entries(source) < 0)
		return -ENOMEM;
	*out = TAKE_PTR(source);
	return 0;
}

static void free_parsed(struct code_source *source)
{
	for (size_t i = 0; i < source->classes.count; i++)
		if (source->classes.items[i].parsed)
			parsed_class_free(atomic_exchange(&source->classes.items[i].parsed, NULL));
}

void code_source_forget(struct code_source *source)
{
	free_parsed(source);
	if (source->skeleton)
		skeleton_forget(source->skeleton);
	mapping_forget(&source->file);
}

void code_source_free(struct code_source *source)
{
	free_parsed(source);
	free(source->real);
	free(source->classes.items);
	free(source->services.items);
	free(source->poms.items);
	if (source->skeleton && !source->is_inner)
		skeleton_free(source->skeleton);
	table_release(&source->by_name);
	table_release(&source->packages);
	signatures_release(&source->signatures);
	buffer_release(&source->manifest);
	strings_release(&source->names);
	zip_close(&source->zip);
	mapping_close(&source->file);
	free(source->path);
	free(source);
}

bool code_source_is_program(const struct code_source *source)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	return manifest_attribute(buffer_span(&source->manifest), "Main-Class", &value) ||
	       value.failed;
}

int code_source_main_class(const struct code_source *source, struct buffer *name)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	manifest_attribute(buffer_span(&source->manifest), "Main-Class", &value);
	utf8_append_as_modified(name, span_trim(buffer_span(&value)));
	text_replace((char *)name->data, '.', '/');
	return value.failed ? -ENOMEM : buffer_status(name);
}

struct class_entry *code_source_find(const struct code_source *source, struct span name)
{
	return table_get(&source->by_name, name);
}

int code_sources_add(struct code_sources *list, struct code_source *source)
{
	struct code_source **added = ARRAY_ADD(list);

	if (!added)
		return -ENOMEM;
	*added = source;
	return 0;
}

struct code_source *code_sources_find(const struct code_sources *list, struct span name)
{
	for (size_t i = 0; i < list->count; i++)
		if (code_source_find(list->items[i], name))
			return list->items[i];
	return NULL;
}

bool code_sources_contain(const struct code_sources *list, const struct code_source *source)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] == source)
			return true;
	return false;
}

int code_source_read(const struct code_source *source, const struct zip_entry *entry,
		     struct buffer *out, struct cause *cause)
{
	_cleanup_free_ char *path = NULL;
	int r;

	if (source->skeleton)
		return skeleton_read(source->skeleton, entry, out, cause);
	if (!source->is_directory)
		return zip_read_mapped(&source->zip, source->file.bytes, entry, CLASS_MAX_SIZE, out,
				       cause);
	buffer_truncate(out, 0);
	path = path_join(source->path, (const char *)entry->name.data);
	r = path ? file_load(path, CLASS_MAX_SIZE, out) : -ENOMEM;
	return r < 0 ? cause_errno(cause, r) : 0;
}

int code_source_open_class(const struct code_source *source, const struct zip_entry *entry,
			   struct buffer *bytes, struct class_data *data, struct cause *cause)
{
	int r;

	if (source->skeleton)
		return skeleton_class_open(source->skeleton, entry, &data->stored, cause);
	r = code_source_read(source, entry, bytes, cause);
	if (r < 0)
		return r;
	r = classfile_open(&data->file, buffer_span(bytes), cause);
	return r == -EBADMSG ? NOT_A_CLASS : r;
}

int code_source_is_tampered(const struct code_source *source, const struct zip_entry *entry,
			    bool *answer)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct cause cause;
	int r;

	*answer = source->skeleton && source->skeleton->entries.items[entry->offset].is_tampered;
	if (source->skeleton || !signatures_cover(&source->signatures, entry->name))
		return 0;
	r = zip_read_mapped(&source->zip, source->file.bytes, entry, MAX_SIGNED_ENTRY, &bytes,
			    &cause);
	*answer = r < 0;
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return signatures_check_entry(&source->signatures, entry->name, buffer_span(&bytes),
				      answer);
}

int code_source_walk(const struct code_source *source,
		     int (*visit)(void *data, const struct zip_entry *entry), void *data)
{
	struct cause cause;
	struct zip_walk walk = zip_walk_of(&source->zip, &cause);
	int r = 0;

	while (r >= 0 && zip_next(&walk))
		r = visit(data, &walk.entry);
	for (size_t i = source->part ? source->part->first : 0;
	     r >= 0 && source->part && i < source->part->end; i++)
		r = visit(data, &source->skeleton->entries.items[i].stored);
	return r;
}

int code_source_providers(const struct code_source *source, const struct class_entry *service,
			  int (*visit)(void *data, struct span line), void *data,
			  struct cause *cause)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = code_source_read(source, &service->stored, &text, cause);

	for (size_t i = 0; i < text.size; i++)
		if (text.data[i] == '\r')
			text.data[i] = '\n';
	for (struct span rest = buffer_span(&text); r >= 0 && rest.size > 0;) {
		struct span line = span_split(&rest, '\n');

		line = span_trim(span_split(&line, '#'));
		if (line.size > 0)
			r = visit(data, line);
	}
	return r;
}

static int note_damage(struct parsed_class *class, int error, const struct cause *cause)
{
	if (error >= 0 || error == -ENOMEM)
		return error;
	class->damage = strdup(cause->text);
	return class->damage ? 0 : -ENOMEM;
}

int parsed_class_complete(struct parsed_class *class, int error, struct cause *cause)
{
	if (error >= 0 && !class->source)
		error = classfile_open(&class->data.file, buffer_span(&class->bytes), cause);
	if (error >= 0)
		error = class_data_body(&class->data, &class->body, cause);
	return note_damage(class, error, cause);
}

int class_entry_parse(const struct code_source *source, struct class_entry *entry)
{
	struct parsed_class *class, *none = NULL;
	struct cause cause;
	int r;

	if (entry->parsed)
		return 0;
	class = calloc(1, sizeof(*class));
	if (!class)
		return -ENOMEM;
	class->source = source;
	class->stored = &entry->stored;
	r = code_source_open_class(source, &entry->stored, &class->bytes, &class->data, &cause);
	r = parsed_class_complete(class, r, &cause);
	if (r < 0 || !atomic_compare_exchange_strong(&entry->parsed, &none, class))
		parsed_class_free(class);
	return r;
}

int parsed_class_uses(const struct parsed_class *class, struct class_uses *scratch,
		      const struct class_uses **uses, struct cause *cause)
{
	scratch->count = 0;
	*uses = class->uses.count > 0 ? &class->uses : scratch;
	return *uses == scratch ? class_data_uses(&class->data, &class->body, scratch, cause) : 0;
}

int parsed_class_read_uses(struct parsed_class *class)
{
	struct cause cause;

	if (class->damage || class->uses.count > 0)
		return 0;
	return note_damage(class, class_data_uses(&class->data, &class->body, &class->uses, &cause),
			   &cause);
}

void parsed_class_free(struct parsed_class *class)
{
	free(class->damage);
	free(class->uses.items);
	class_body_release(&class->body);
	class_data_close(&class->data);
	buffer_release(&class->bytes);
	free(class);
}

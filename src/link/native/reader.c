#include "link/native/reader.h"

static int read_installed(struct entry_reader *reader, const struct java_module *module,
			  const struct link_entry *entry)
{
	_cleanup_free_ char *path = module_file_path(module->info.name, entry->name);
	int r;

	mapping_close(&reader->file);
	r = path ? install_map(reader->jdk->install, path, &reader->file, NULL) : -ENOMEM;
	reader->pieces = pieces_mapped(&reader->file);
	return r;
}

static int read_archived(struct entry_reader *reader, const struct java_module *module,
			 const struct link_entry *entry, struct cause *cause)
{
	int r = entry->as_installed ? read_installed(reader, module, entry) : -ENOENT;

	if (r >= 0 || r == -ENOMEM)
		return r;
	if (module->form == MODULE_JMOD && entry->stored.size > JMOD_LARGE_ENTRY) {
		jmod_close(&reader->jmod);
		r = jmod_open_entry(&reader->jmod, module->path, entry->position, cause);
		reader->pieces = reader->jmod.content;
		return r;
	}
	r = zip_read_mapped(&module->jar.zip, module->mapping.bytes, &entry->stored,
			    JIMAGE_MAX_RESOURCE, &reader->bytes, cause);
	reader->pieces = pieces_of(buffer_span(&reader->bytes));
	return r;
}

int entry_read(struct entry_reader *reader, const struct java_module *module,
	       const struct link_entry *entry)
{
	const struct install *install = reader->jdk->install;
	struct span bytes = span_of("");
	struct cause cause;
	int r;

	reader->origin = module->path;
	reader->left_out = false;
	switch (entry->origin) {
	case FROM_SOURCE:
		r = content_read(&reader->content, reader->jdk->source, entry->entry);
		reader->pieces = reader->content.pieces;
		reader->origin = reader->content.origin;
		reader->left_out = reader->content.left_out;
		return r;
	case FROM_IMAGE:
		r = install_read(install, entry->resource, &reader->bytes, &bytes);
		reader->pieces = pieces_of(bytes);
		return r;
	case FROM_ARCHIVE:
		r = read_archived(reader, module, entry, &cause);
		return r < 0 ? log_cause(install->ctx, r, module->path, &cause) : 0;
	case FROM_FILE:
		mapping_close(&reader->file);
		r = mapping_open(entry->path, &reader->file);
		reader->pieces = pieces_mapped(&reader->file);
		return r < 0 ? log_errno(install->ctx, r, entry->path) : 0;
	default:
		reader->pieces = pieces_of(entry->bytes);
		return 0;
	}
}

int entry_read_whole(struct entry_reader *reader, const struct java_module *module,
		     const struct link_entry *entry, struct span *bytes)
{
	const struct context *ctx = reader->jdk->install->ctx;
	struct cause cause;
	int r = entry_read(reader, module, entry);

	if (r < 0)
		return r;
	if (reader->pieces.size > JIMAGE_MAX_RESOURCE)
		return log_error(ctx, -EFBIG, "%s: %.*s is over the limit of %d MB", module->path,
				 SPAN_ARGS(entry->name), JIMAGE_MAX_RESOURCE >> 20);
	if (reader->pieces.bytes) {
		*bytes = pieces_span(&reader->pieces);
		return 0;
	}
	buffer_truncate(&reader->bytes, 0);
	r = pieces_append(&reader->pieces, 0, reader->pieces.size, &reader->bytes, &cause);
	*bytes = buffer_span(&reader->bytes);
	return r < 0 ? log_cause(ctx, r, reader->origin, &cause) : 0;
}

void entry_reader_release(struct entry_reader *reader)
{
	content_release(&reader->content);
	jmod_close(&reader->jmod);
	mapping_close(&reader->file);
	buffer_release(&reader->bytes);
}

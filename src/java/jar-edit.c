#include "java/jar-edit.h"

#include "base/output.h"
#include "format/jmod.h"
#include "format/manifest.h"
#include "java/jar-path.h"

bool jar_is_signed(const struct zip *zip)
{
	struct zip_entry entry;
	struct cause cause;

	return zip_find_last(zip, jar_path_is_signature, &entry, &cause) >= 0;
}

static int copy_entries(const struct jar *jar, struct jar_edit edit, struct jmod_writer *writer,
			struct cause *cause)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	struct zip_walk walk = zip_walk_of(&jar->zip, cause);
	int r = mapping_of(&jar->file, &file);

	if (r < 0)
		return cause_errno(cause, r);
	while (zip_next(&walk)) {
		struct zip_entry entry = walk.entry;
		struct span stored = edit.manifest;
		uint64_t offset;

		if (edit.rename && (entry.name = edit.rename(entry.name)).size == 0)
			continue;
		if (manifest_is_entry(entry.name)) {
			entry = (struct zip_entry){ entry.name, ZIP_STORED, entry.time,
						    crc32_of(stored), .size = stored.size };
		} else {
			r = zip_locate(&jar->zip, &walk.entry, &offset, cause);
			if (r < 0)
				return r;
			stored = span_slice(file.bytes, (size_t)offset,
					    (size_t)(offset + entry.stored_size));
		}
		jmod_start_entry(writer, &entry);
		jmod_write_content(writer, stored);
		jmod_end_entry(writer, &entry);
	}
	return walk.error;
}

int jar_write_edited(const struct context *ctx, const struct jar *jar, const char *name,
		     struct jar_edit edit, const char *path)
{
	struct output output = output_create(path, 0644);
	_cleanup_jmod_writer_ struct jmod_writer writer = { output_sink, &output, .is_jar = true };
	struct cause cause;
	int r = copy_entries(jar, edit, &writer, &cause);
	int closed;

	if (r >= 0 && (r = jmod_write_end(&writer)) < 0)
		cause_errno(&cause, r);
	closed = output_close(&output, false);
	if (r < 0)
		return log_cause(ctx, r, name, &cause);
	return closed < 0 ? log_errno(ctx, closed, path) : 0;
}

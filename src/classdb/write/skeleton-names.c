#include "classdb/write/skeleton-names.h"

#include "classdb/write/jar-names.h"
#include "format/mangle.h"
#include "format/manifest.h"

static int add_entries(struct library *library, const struct skeleton *skeleton,
		       const struct skeleton_part *part)
{
	const struct skeleton_entry *entries = skeleton->entries.items;
	bool has_versions = false;
	int r = 0;

	for (size_t i = part->first; r >= 0 && i < part->end; i++) {
		r = jar_add_name(library, &entries[i].stored);
		if (r >= 0 && manifest_is_entry(entries[i].stored.name))
			r = manifest_is_multi_release(entries[i].content, &has_versions);
	}
	for (size_t i = part->first; r >= 0 && has_versions && i < part->end; i++)
		r = jar_add_versioned_name(library, &entries[i].stored);
	return r;
}

int library_of_skeleton(struct library *library, const char *path,
			const struct skeleton_source *source, struct cause *cause)
{
	_cleanup_(skeleton_freep) struct skeleton *skeleton = NULL;
	_cleanup_buffer_ struct buffer class = { 0 };
	int r = skeleton_open(source, &skeleton, cause);

	if (r < 0)
		return r;
	library->path = strdup(path);
	library->identity = (struct identity){ source->contents, source->size, source->digest };
	if (skeleton->parts.count > 0)
		r = add_entries(library, skeleton, skeleton->parts.items);
	for (size_t i = 0; r >= 0 && i < skeleton->exports.symbols.count; i++)
		if (demangle_jni(skeleton->exports.symbols.items[i], &class))
			r = library_add(library, buffer_span(&class),
					(struct library_entry){ .kind = KIND_JNI });
	return r < 0 || class.failed || !library->path ? -ENOMEM : library_sort(library);
}

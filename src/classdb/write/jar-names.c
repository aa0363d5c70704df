#include "classdb/write/jar-names.h"

#include "java/jar-path.h"

static int add_path(struct library *library, struct span path, const struct zip_entry *from,
		    uint16_t release)
{
	struct library_entry entry = { .crc = from->crc, .size = from->size, .release = release };
	struct span name;

	/* A name with a NUL in it can be neither asked for nor printed. */
	if (path.size == 0 || span_ends_with(path, "/") || span_contains(path, '\0'))
		return 0;

	entry.kind = jar_path_is_class(path, &name) ? KIND_CLASS : KIND_RESOURCE;
	return library_add(library, entry.kind == KIND_CLASS ? name : path, entry);
}

int jar_add_versioned_name(struct library *library, const struct zip_entry *entry)
{
	struct span rest;
	uint16_t release = jar_path_release(entry->name, &rest);

	return release > 0 ? add_path(library, rest, entry, release) : 0;
}

static int add_versioned(struct library *library, const struct zip *zip, struct cause *cause)
{
	struct zip_walk walk = zip_walk_of(zip, cause);

	while (zip_next(&walk))
		walk.error = jar_add_versioned_name(library, &walk.entry);
	return walk.error;
}

int jar_add_names(struct library *library, const struct zip *zip, struct cause *cause)
{
	struct zip_walk walk = zip_walk_of(zip, cause);
	bool has_versions = false;
	int r;

	/* Names are about half of a central directory. */
	buffer_reserve(&library->names, zip->directory.size * 3 / 5);
	while (zip_next(&walk)) {
		has_versions |= span_starts_with(walk.entry.name, JAR_VERSIONS);
		walk.error = add_path(library, walk.entry.name, &walk.entry, 0);
	}
	if (walk.error < 0 || !has_versions)
		return walk.error;

	r = jar_is_multi_release(zip, &has_versions, cause);
	return r < 0 || !has_versions ? r : add_versioned(library, zip, cause);
}

int jar_add_name(struct library *library, const struct zip_entry *entry)
{
	return add_path(library, entry->name, entry, 0);
}

int jar_add_folder_names(struct library *library, const struct zip *zip, const char *folder,
			 struct cause *cause)
{
	struct zip_walk walk = zip_walk_of(zip, cause);

	while (zip_next(&walk)) {
		struct span name = walk.entry.name;

		if (span_starts_with(name, folder))
			walk.error = add_path(library, span_slice(name, strlen(folder), name.size),
					      &walk.entry, 0);
	}
	return walk.error;
}

#include "classdb/write/jar-names.h"

#include "java/jar-path.h"
#include "java/jar.h"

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

static int add_versioned(struct library *library, const struct zip *zip, struct cause *cause)
{
	struct zip_entry entry;
	size_t position = 0;
	int r;

	while ((r = zip_next(zip, &position, &entry, cause)) > 0) {
		struct span rest;
		uint16_t release = jar_path_release(entry.name, &rest);

		if (release > 0 && add_path(library, rest, &entry, release) < 0)
			return -ENOMEM;
	}
	return r;
}

int jar_add_names(struct library *library, const struct zip *zip, struct cause *cause)
{
	struct zip_entry entry;
	bool has_versions = false;
	size_t position = 0;
	int r;

	while ((r = zip_next(zip, &position, &entry, cause)) > 0) {
		has_versions |= span_starts_with(entry.name, JAR_VERSIONS);
		if (add_path(library, entry.name, &entry, 0) < 0)
			return -ENOMEM;
	}
	if (r < 0 || !has_versions)
		return r;

	r = jar_is_multi_release(zip, cause);
	return r <= 0 ? r : add_versioned(library, zip, cause);
}

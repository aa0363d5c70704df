#include "classdb/jar-names.h"

#include <ctype.h>
#include <strings.h>

#include "format/classfile.h"
#include "format/manifest.h"

#define VERSIONS "META-INF/versions/"

/* The specification says 9, but JDKs from 17 also look in versions/8. */
enum {
	FIRST_RELEASE = 8
};

bool jar_path_is_class(struct span path, struct span *name)
{
	if (!span_ends_with(path, ".class") || span_starts_with(path, "META-INF/"))
		return false;
	*name = span_slice(path, 0, path.size - strlen(".class"));
	return class_name_valid(*name, '/');
}

uint16_t jar_path_release(struct span path, struct span *rest)
{
	unsigned release = 0;
	struct span digits;

	if (!span_starts_with(path, VERSIONS))
		return 0;

	*rest = span_slice(path, strlen(VERSIONS), path.size);
	digits = span_split(rest, '/');
	if (digits.size > 4 || span_starts_with(digits, "0") ||
	    span_starts_with(*rest, "META-INF/"))
		return 0;
	for (size_t i = 0; i < digits.size; i++) {
		if (!isdigit(digits.data[i]))
			return 0;
		release = 10 * release + (unsigned)(digits.data[i] - '0');
	}
	return release >= FIRST_RELEASE ? (uint16_t)release : 0;
}

static int add_path(struct library *library, struct span path, const struct zip_entry *from,
		    uint16_t release)
{
	struct entry entry = { .crc = from->crc, .size = from->size, .release = release };
	struct span name;

	/* A name with a NUL in it can be neither asked for nor printed. */
	if (path.size == 0 || span_ends_with(path, "/") || span_contains(path, '\0'))
		return 0;

	entry.kind = jar_path_is_class(path, &name) ? KIND_CLASS : KIND_RESOURCE;
	return library_add(library, entry.kind == KIND_CLASS ? name : path, entry);
}

/* Returns 1 or 0. */
static int is_multi_release(const struct zip *zip, const struct zip_entry *manifest,
			    struct cause *cause)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_buffer_ struct buffer value = { 0 };
	int r;

	r = zip_read(zip, manifest, MANIFEST_MAX_SIZE, &text, cause);
	if (r < 0)
		return r;
	r = manifest_attribute(buffer_span(&text), "Multi-Release", &value);
	return r <= 0 ? r : strcasecmp(buffer_text(&value), "true") == 0;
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
	struct zip_entry manifest = { 0 };
	struct zip_entry entry;
	bool has_versions = false;
	size_t position = 0;
	int r;

	while ((r = zip_next(zip, &position, &entry, cause)) > 0) {
		if (manifest_is_entry(entry.name))
			manifest = entry;
		has_versions |= span_starts_with(entry.name, VERSIONS);
		if (add_path(library, entry.name, &entry, 0) < 0)
			return -ENOMEM;
	}
	if (r < 0 || !has_versions || manifest.name.size == 0)
		return r;

	r = is_multi_release(zip, &manifest, cause);
	return r <= 0 ? r : add_versioned(library, zip, cause);
}

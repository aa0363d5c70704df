#include "classdb/query/places.h"

#include "base/path.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "classdb/write/jar-names.h"
#include "classdb/write/scan.h"
#include "format/classfile.h"
#include "format/jimage.h"
#include "java/nested.h"

static int add_file(struct library *library, const char *path, const char *name)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	int r = file_load(path, CLASS_MAX_SIZE, &bytes);

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return jar_add_name(library, &(struct zip_entry){ .name = span_of(name),
							  .crc = crc32_of(buffer_span(&bytes)),
							  .size = bytes.size });
}

static int add_directory(const struct context *ctx, struct catalog *catalog, const char *real)
{
	_cleanup_library_ struct library library = { .path = strdup(real + 1) };
	_cleanup_strings_ struct strings paths = { 0 };
	int r = library.path ? listing_read_tree(ctx, real, SUBDIRECTORIES_ALL,
						 CLASS_DIRECTORY_MAX_FILES, &paths)
			     : -ENOMEM;

	library.identity = (struct identity){ CONTENTS_DIRECTORY, 0, digest_of(span_of(real)) };
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = add_file(&library, paths.items[i], paths.items[i] + strlen(real) + 1);
	if (r >= 0)
		r = library_sort(&library);
	return r < 0 ? r : catalog_add_library(catalog, &library);
}

static int scan_libraries(const struct context *ctx, struct scan *scan, const struct strings *reals)
{
	int r = 0;

	scan->catalog.directory = strdup("/");
	if (!scan->catalog.directory)
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < reals->count; i++)
		if (is_directory(reals->items[i]))
			r = add_directory(ctx, &scan->catalog, reals->items[i]);
	return r < 0 ? r : scan_files(ctx, scan, NULL, reals, NULL);
}

int places_add_libraries(const struct context *ctx, struct search_path *path,
			 const struct strings *files, enum library_order order)
{
	_cleanup_(scan_release) struct scan scan = { 0 };
	_cleanup_strings_ struct strings reals = { 0 };
	int r;

	if (files->count == 0)
		return 0;
	for (size_t i = 0; i < files->count; i++) {
		char *real = realpath(files->items[i], NULL);

		if (!real)
			return log_errno(ctx, last_error(), files->items[i]);
		if (strings_take(&reals, real) < 0)
			return -ENOMEM;
	}
	r = scan_libraries(ctx, &scan, &reals);
	if (r < 0)
		return r;
	if (files->count == 1 && scan.rejects.count == 1)
		return log_cause(ctx, -EBADMSG, files->items[0], &scan.rejects.items[0].cause);
	for (size_t i = 0; i < scan.rejects.count; i++)
		log_warning(ctx, "%s: %s; skipped", scan.rejects.items[i].path,
			    scan.rejects.items[i].cause.text);

	for (size_t i = reals.count; order == AS_GIVEN && i > 0; i--) {
		const struct library *library = catalog_find(&scan.catalog, reals.items[i - 1] + 1);

		if (library)
			((struct library *)library)->preference = (uint32_t)i;
	}
	return catalog_serve(ctx, &scan.catalog, path);
}

static bool is_library(const char *place)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct identity identity;
	struct cause cause;

	if (file_open(place, &jar.file) < 0)
		return false;
	return ends_with(place, ".jar") ||
	       (identity_read(&jar.file, &jar.zip, &identity, &cause) >= 0 && identity.contents);
}

int places_add(const struct context *ctx, struct search_path *path, const struct strings *places)
{
	_cleanup_strings_ struct strings run = { 0 };
	bool is_class_path = false;
	int r = 0;

	for (size_t i = 0; !is_class_path && i < places->count; i++)
		is_class_path = is_library(places->items[i]);
	for (size_t i = 0; r >= 0 && i < places->count; i++) {
		const char *place = places->items[i];

		if (places->count > 1 && !file_exists(place)) {
			log_warning(ctx, "%s: no such directory or database", place);
		} else if (is_class_path &&
			   (is_directory(place) ? !place_has_database(place) : is_library(place))) {
			r = strings_add(&run, place);
		} else {
			r = places_add_libraries(ctx, path, &run, AS_GIVEN);
			if (r < 0)
				return r;
			strings_release(&run);
			r = search_path_add(ctx, path, place);
		}
	}
	return r < 0 ? r : places_add_libraries(ctx, path, &run, AS_GIVEN);
}

static int add_module(struct catalog *catalog, const char *image,
		      const struct jimage_module *module)
{
	_cleanup_library_ struct library library = {
		.path = text_format("%s" NESTED_MARK "%s", image, module->name),
		.identity.contents = CONTENTS_MODULE,
	};

	for (size_t i = 0; i < module->count; i++)
		if (jar_add_name(&library,
				 &(struct zip_entry){ .name = span_of(module->items[i].name) }) < 0)
			return -ENOMEM;
	return library.path && library_sort(&library) >= 0 ? catalog_add_library(catalog, &library)
							   : -ENOMEM;
}

int places_add_jdk(const struct context *ctx, struct search_path *path, const struct jdk *jdk)
{
	_cleanup_free_ char *file = path_join(jdk->home, "lib/modules");
	_cleanup_mapping_ struct mapping mapping = { 0 };
	_cleanup_catalog_ struct catalog catalog = { 0 };
	_cleanup_jimage_ struct jimage image = { 0 };
	struct cause cause;
	int r = file ? mapping_open(file, &mapping) : -ENOMEM;

	if (r < 0)
		return log_errno(ctx, r, file);
	r = jimage_open(&image, mapping.bytes, JIMAGE_ALL, &cause);
	if (r < 0)
		return log_cause(ctx, r, file, &cause);
	for (size_t i = 0; r >= 0 && i < image.modules.count; i++)
		r = add_module(&catalog, file, &image.modules.items[i]);
	return r < 0 ? r : catalog_serve(ctx, &catalog, path);
}

#include "image/app/ext.h"

#include "base/path.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "classdb/read/stale.h"
#include "format/elf.h"
#include "java/class-uses.h"
#include "linkage/needed-jars.h"

static int open_path(const struct context *ctx, const char *ext_path, struct search_path *path,
		     struct ext_needs *needs)
{
	_cleanup_strings_ struct strings places = { 0 };
	int r = listing_places(ext_path, &places);

	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = search_path_add(ctx, path, places.items[i]);
	for (size_t i = 0; r >= 0 && i < path->count; i++) {
		r = stale_check_directory(ctx, &path->items[i]);
		if (r >= 0)
			r = strings_add(&needs->directories, path->items[i].directory);
	}
	return r;
}

static bool loads_library(const struct classfile *class)
{
	for (uint16_t i = 1; i < class->pool_count; i++) {
		struct member_ref member = classfile_member(class, i);

		if (member_loads_library(&member))
			return true;
	}
	return false;
}

static int add_once(struct strings *list, const char *text)
{
	return strings_contain(list, text) ? 0 : strings_add(list, text);
}

/* Of those that have a class's methods, the first directory's count. */
static int find_libraries(const struct context *ctx, struct search_path *path, struct span class,
			  struct strings *libraries)
{
	_cleanup_providers_ struct providers found = { 0 };
	_cleanup_free_ char *name = class_name_text(class);
	_cleanup_free_ char *directory = NULL;
	int r = name ? search_name(ctx, path, name, &found) : -ENOMEM;

	providers_sort(&found);
	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		const char *file = found.items[i].file->path;

		if (found.items[i].kind != KIND_JNI || (directory && !path_within(file, directory)))
			continue;
		if (!directory)
			directory = path_directory(file);
		r = directory ? add_once(libraries, file) : -ENOMEM;
	}
	return r;
}

static int add_libraries(const struct context *ctx, struct search_path *path,
			 const struct code_source *source, struct ext_needs *needs)
{
	_cleanup_strings_ struct strings libraries = { 0 };
	bool loads = false;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < source->classes.count; i++)
		r = find_libraries(ctx, path, source->classes.items[i].name, &libraries);
	for (size_t i = 0; r >= 0 && libraries.count > 0 && !loads && i < source->classes.count;
	     i++) {
		struct class_entry *class = &source->classes.items[i];

		r = class_entry_parse(source, class);
		loads = r >= 0 && !class->parsed->damage &&
			loads_library(&class->parsed->data.file);
	}
	for (size_t i = 0; r >= 0 && i < libraries.count; i++) {
		r = add_once(&needs->libraries, libraries.items[i]);
		if (r >= 0 && !loads)
			r = add_once(&needs->preloaded, libraries.items[i]);
	}
	return r;
}

/* What a library needs from its own directory comes along too. */
static int add_siblings(const struct context *ctx, const char *path, struct strings *libraries)
{
	_cleanup_strings_ struct strings needed = { 0 };
	struct cause cause;
	int r = elf_needs_read(path, &needed, NULL, &cause);

	if (r < 0)
		return log_cause(ctx, r, path, &cause);
	for (size_t i = 0; r >= 0 && i < needed.count; i++) {
		_cleanup_free_ char *sibling =
			text_format("%.*s%s", (int)(path_name(path) - path), path, needed.items[i]);

		if (!sibling || (!strchr(needed.items[i], '/') && access(sibling, R_OK) == 0))
			r = sibling ? add_once(libraries, sibling) : -ENOMEM;
	}
	return r;
}

static int find_jars(struct libraries *libraries, const struct strings *own, const char *main_class,
		     struct ext_needs *needs)
{
	_cleanup_needed_jars_ struct needed_jars needed = { 0 };
	const struct need *need;
	int r = needed_jars_open(&needed, libraries, own, GIVEN_LAST);

	if (r >= 0 && main_class)
		r = walk_add(&needed.scope, NULL, span_of(main_class), &need);
	if (r >= 0)
		r = needed_jars_complete(&needed, true);
	for (size_t i = needed.given; r >= 0 && i < needed.jars.count; i++)
		r = strings_add(&needs->jars, needed.jars.items[i]->source->path);
	for (size_t i = 0; r >= 0 && i < needed.jars.count; i++)
		r = add_libraries(libraries->ctx, libraries->path, needed.jars.items[i]->source,
				  needs);
	return r;
}

int ext_needs_find(const struct context *ctx, const char *ext_path, const struct jdk_modules *jdk,
		   const struct strings *own, const char *main_class, struct ext_needs *needs)
{
	_cleanup_search_path_ struct search_path path = { .as_ext = true };
	_cleanup_libraries_ struct libraries libraries = libraries_of(ctx, &path, jdk);
	int r = open_path(ctx, ext_path, &path, needs);

	if (r >= 0)
		r = find_jars(&libraries, own, main_class, needs);
	for (size_t i = 0; r >= 0 && i < needs->libraries.count; i++)
		r = add_siblings(ctx, needs->libraries.items[i], &needs->libraries);
	return r;
}

void ext_needs_release(struct ext_needs *needs)
{
	strings_release(&needs->directories);
	strings_release(&needs->jars);
	strings_release(&needs->libraries);
	strings_release(&needs->preloaded);
}

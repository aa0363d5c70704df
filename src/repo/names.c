#include "repo/names.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "classdb/write/catalog.h"
#include "classdb/write/skeleton-names.h"
#include "repo/layout.h"

/* In the order of their ranks on a machine. */
enum standing {
	IN_DIRECTORY,
	IN_NO_DATABASE,
	IN_SUBDIRECTORY,
};

/* A name under which a file is found. */
struct listed {
	const char *path;
	const struct skeleton_source *source;
	enum standing standing;
	unsigned directory;
	bool is_link;
};

struct listing {
	const struct context *ctx;
	struct layout layout;
	struct root root;
	ARRAY(struct listed) files;
	struct catalog catalog;
};

static void listing_release(struct listing *listing)
{
	catalog_release(&listing->catalog);
	free(listing->files.items);
	root_close(&listing->root);
	layout_release(&listing->layout);
}

static int add_listed(struct listing *listing, struct listed listed)
{
	struct listed *added = ARRAY_ADD(&listing->files);

	if (added)
		*added = listed;
	return added ? 0 : -ENOMEM;
}

/* A link in a subdirectory does not count if another directory has the file. */
static int add_if_in_directory(struct listing *listing, const struct placement *placement)
{
	struct listed listed = { placement->path, .directory = java_directory_of(placement->path),
				 .is_link = !placement->file };
	_cleanup_free_ char *real = NULL;
	const struct tree_node *node;
	unsigned home;
	int r;

	if (listed.directory == NO_JAVA_DIRECTORY || listing_ignores(path_name(listed.path)))
		return 0;
	r = root_resolve(&listing->root, listed.path, &real);
	node = r < 0 ? NULL : root_node(&listing->root, real);
	if (!node || node->kind != NODE_FILE)
		return r == -ENOMEM ? r : 0;
	listed.source = node->content;
	listed.standing =
		strchr(java_directory_rest(listed.path), '/') ? IN_SUBDIRECTORY : IN_DIRECTORY;
	home = java_directory_of(root_inside(&listing->root, real));
	return listed.source->contents == 0 ||
			       (listed.standing == IN_SUBDIRECTORY && home != NO_JAVA_DIRECTORY &&
				home != listed.directory)
		       ? 0
		       : add_listed(listing, listed);
}

static int compare_ranks(const void *left, const void *right)
{
	const struct listed *a = left, *b = right;

	if (a->standing != b->standing)
		return COMPARE(a->standing, b->standing);
	return a->directory != b->directory ? COMPARE(a->directory, b->directory)
					    : strcmp(a->path, b->path);
}

/* Of the names that a file has in one directory, the one that it is recorded under comes first. */
static int compare_names(const void *left, const void *right)
{
	const struct listed *a = left, *b = right;

	if (a->source != b->source || a->directory != b->directory)
		return a->source != b->source ? COMPARE((uintptr_t)a->source, (uintptr_t)b->source)
					      : COMPARE(a->directory, b->directory);
	return a->standing == b->standing && a->is_link != b->is_link ? a->is_link - b->is_link
								      : compare_ranks(a, b);
}

static int list_files(struct listing *listing)
{
	const struct layout *layout = &listing->layout;
	_cleanup_table_ struct table recorded = { 0 };
	size_t count;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < layout->placements.count; i++)
		r = add_if_in_directory(listing, &layout->placements.items[i]);
	ARRAY_SORT(&listing->files, compare_names);
	count = listing->files.count;
	listing->files.count = 0;
	for (size_t i = 0; r >= 0 && i < count; i++) {
		struct listed *files = listing->files.items, *last = files + listing->files.count;

		if (i > 0 && last[-1].source == files[i].source &&
		    last[-1].directory == files[i].directory)
			continue;
		files[listing->files.count++] = files[i];
		r = table_put(&recorded, span_of(files[i].path), listing);
	}
	for (size_t i = 0; r >= 0 && i < layout->placements.count; i++) {
		const struct placement *placement = &layout->placements.items[i];

		if (placement->file && placement->file->source.contents != 0 &&
		    listing_is_packaged(span_of(placement->path)) &&
		    !table_get(&recorded, span_of(placement->path)))
			r = add_listed(listing,
				       (struct listed){ placement->path, &placement->file->source,
							.standing = IN_NO_DATABASE });
	}
	ARRAY_SORT(&listing->files, compare_ranks);
	return r;
}

static int read_names(void *data, size_t index)
{
	const struct listing *listing = data;
	const struct listed *listed = &listing->files.items[index];
	struct library *library = &listing->catalog.libraries.items[index];
	struct cause cause;
	int r = library_of_skeleton(library, listed->path + 1, listed->source, &cause);

	if (listed->standing == IN_NO_DATABASE)
		library->identity.contents |= CONTENTS_UNLISTED;
	return r < 0 ? log_cause(listing->ctx, r, listed->path, &cause) : 0;
}

int names_save(const struct context *ctx, const struct package_records *packages, struct sql *sql)
{
	_cleanup_(listing_release) struct listing listing = { .ctx = ctx };
	int r = root_open_tree(&listing.layout.tree, &listing.root);

	for (size_t i = 0; r >= 0 && i < packages->count; i++)
		r = layout_add(&listing.layout, packages->items[i]);
	if (r >= 0)
		r = list_files(&listing);
	for (size_t i = 0; r >= 0 && i < listing.files.count; i++)
		r = catalog_add_library(&listing.catalog, &(struct library){ 0 });
	if (r >= 0)
		r = parallel_for(ctx, "Listing names", listing.files.count, read_names, &listing);
	return r < 0 ? r : catalog_save_names(&listing.catalog, sql);
}

#include "classdb/write/catalog.h"

#include "base/path.h"
#include "base/text.h"

int catalog_init(const struct context *ctx, struct catalog *catalog, const char *path)
{
	_cleanup_free_ char *directory = path_directory(path);

	if (!directory)
		return -ENOMEM;
	catalog->directory = realpath(directory, NULL);
	return catalog->directory ? 0 : log_errno(ctx, last_error(), directory);
}

static void binding_release(struct binding *binding)
{
	free(binding->name);
	free(binding->library);
}

void catalog_release(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->libraries.count; i++)
		library_release(&catalog->libraries.items[i]);
	for (size_t i = 0; i < catalog->bindings.count; i++)
		binding_release(&catalog->bindings.items[i]);
	free(catalog->libraries.items);
	free(catalog->bindings.items);
	free(catalog->directory);
	*catalog = (struct catalog){ 0 };
}

int catalog_add_library(struct catalog *catalog, struct library *library)
{
	struct library *added = ARRAY_ADD(&catalog->libraries);

	if (!added)
		return -ENOMEM;
	*added = *library;
	added->order = catalog->libraries.count;
	*library = (struct library){ 0 };
	return 0;
}

int catalog_add_binding(struct catalog *catalog, struct binding binding, struct span name,
			const char *library)
{
	struct binding *added = ARRAY_ADD(&catalog->bindings);

	if (!added)
		return -ENOMEM;
	*added = binding;
	added->order = catalog->bindings.count;
	added->name = span_dup(name);
	added->library = strdup(library);
	return added->name && added->library ? 0 : -ENOMEM;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct library *)a)->path, ((const struct library *)b)->path);
}

static int compare_libraries(const void *left, const void *right)
{
	const struct library *a = left;
	const struct library *b = right;
	int order = compare_paths(a, b);

	return order != 0 ? order : COMPARE(a->order, b->order);
}

static int compare_bindings(const void *left, const void *right)
{
	const struct binding *a = left;
	const struct binding *b = right;
	int order = memcmp(a->md5.bytes, b->md5.bytes, sizeof(a->md5.bytes));

	return order != 0 ? order : COMPARE(a->order, b->order);
}

static void sort_libraries(struct catalog *catalog)
{
	struct library *items = catalog->libraries.items;
	size_t count = catalog->libraries.count;

	ARRAY_SORT(&catalog->libraries, compare_libraries);
	catalog->libraries.count = 0;
	for (size_t i = 0; i < count; i++) {
		items[i].order = 0;
		if (i + 1 < count && streq(items[i].path, items[i + 1].path))
			library_release(&items[i]);
		else
			items[catalog->libraries.count++] = items[i];
	}
}

static void sort_bindings(struct catalog *catalog)
{
	struct binding *items = catalog->bindings.items;
	size_t count = catalog->bindings.count;

	ARRAY_SORT(&catalog->bindings, compare_bindings);
	catalog->bindings.count = 0;
	for (size_t i = 0; i < count; i++) {
		items[i].order = 0;
		if (i + 1 < count &&
		    span_equal(HASH_SPAN(items[i].md5), HASH_SPAN(items[i + 1].md5)))
			binding_release(&items[i]);
		else
			items[catalog->bindings.count++] = items[i];
	}
}

void catalog_sort(struct catalog *catalog)
{
	sort_libraries(catalog);
	sort_bindings(catalog);
}

const struct library *catalog_find(const struct catalog *catalog, const char *path)
{
	const struct library key = { .path = (char *)path };

	return ARRAY_FIND(&catalog->libraries, &key, compare_paths);
}

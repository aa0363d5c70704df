#include "cds/cache/trim.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/bind/bind.h"

enum {
	/* A program that is built anew all day is not to push out every other. */
	ARCHIVES_PER_PROGRAM = 4
};

struct item {
	const char *path;
	uint64_t size;
	struct timespec used;
};

struct inventory {
	struct strings paths;
	ARRAY(struct item) items;
};

static void inventory_release(struct inventory *inventory)
{
	strings_release(&inventory->paths);
	free(inventory->items.items);
}

static int newest_first(const void *a, const void *b)
{
	const struct timespec *first = &((const struct item *)a)->used;
	const struct timespec *second = &((const struct item *)b)->used;

	return first->tv_sec != second->tv_sec ? COMPARE(second->tv_sec, first->tv_sec)
					       : COMPARE(second->tv_nsec, first->tv_nsec);
}

/* Whether PATH belongs to a dump under way. */
static bool is_in_hand(const char *path)
{
	const char *name = path_name(path);
	_cleanup_free_ char *claim =
		text_format("%.*s" SUFFIX_CLAIM, (int)(name + strcspn(name, "-.") - path), path);

	return !claim || (!ends_with(path, SUFFIX_ARCHIVE) && claim_is_held(claim, false));
}

/* An archive and its record are one item, last used when the record was touched. */
static int add_item(struct inventory *inventory, const char *path)
{
	const struct strings *paths = &inventory->paths;
	struct item *item;
	_cleanup_free_ char *partner = ends_with(path, RECORD_SUFFIX)
					       ? strndup(path, strlen(path) - strlen(RECORD_SUFFIX))
					       : text_format("%s" RECORD_SUFFIX, path);
	struct stat status;

	if (!partner)
		return -ENOMEM;
	if ((ends_with(path, RECORD_SUFFIX) && strings_search(paths, partner)) ||
	    lstat(path, &status) < 0 || S_ISDIR(status.st_mode) || is_in_hand(path))
		return 0;

	item = ARRAY_ADD(&inventory->items);
	if (!item)
		return -ENOMEM;
	*item = (struct item){ path, MAX((uint64_t)status.st_size, CACHE_SMALLEST_FILE),
			       status.st_mtim };
	if (lstat(partner, &status) == 0) {
		item->size += (uint64_t)status.st_size;
		item->used = status.st_mtim;
	}
	return 0;
}

static int take_inventory(const struct context *ctx, const struct cache *cache,
			  struct inventory *inventory)
{
	int r = cache_list(cache, "", &inventory->paths);

	if (r < 0)
		return log_errno(ctx, r, cache->directory);
	for (size_t i = 0; i < inventory->paths.count; i++)
		if (add_item(inventory, inventory->paths.items[i]) < 0)
			return -ENOMEM;
	return 0;
}

int cache_size(const struct context *ctx, const struct cache *cache, uint64_t *size)
{
	_cleanup_(inventory_release) struct inventory inventory = { 0 };
	int r = take_inventory(ctx, cache, &inventory);

	*size = 0;
	for (size_t i = 0; i < inventory.items.count; i++)
		*size += inventory.items.items[i].size;
	return r;
}

int cache_remove(const struct context *ctx, const char *path)
{
	_cleanup_free_ char *record = text_format("%s" RECORD_SUFFIX, path);
	int r = record ? file_remove(ctx, path) : -ENOMEM;

	if (r < 0)
		return r;
	r = file_remove(ctx, record);
	if (r < 0)
		return r;
	log_info(ctx, "removed %s", path);
	return 0;
}

static bool is_same_program(const struct cds_record *a, const struct cds_record *b)
{
	return streq(a->name, b->name) && streq(a->main, b->main) &&
	       streq(a->jdk_home, b->jdk_home);
}

int cache_trim_program(const struct context *ctx, const struct cache *cache,
		       const struct cds_record *newest)
{
	_cleanup_(inventory_release) struct inventory inventory = { 0 };
	size_t count = 0;
	int r = take_inventory(ctx, cache, &inventory);

	ARRAY_SORT(&inventory.items, newest_first);
	for (size_t i = 0; r >= 0 && i < inventory.items.count; i++) {
		const char *path = inventory.items.items[i].path;
		_cleanup_cds_record_ struct cds_record record = { 0 };
		struct cause cause;

		if (ends_with(path, SUFFIX_ARCHIVE) &&
		    cds_record_load(&record, path, &cause) >= 0 &&
		    is_same_program(&record, newest) && ++count > ARCHIVES_PER_PROGRAM)
			r = cache_remove(ctx, path);
	}
	return r;
}

/* Taking the lock of a writer that was killed clears its temporaries. */
static int clear_leftovers(const struct context *ctx, const struct cache *cache)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(cache->directory, &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		const char *name = names.items[i];
		_cleanup_lock_ struct lock lock = { 0 };
		_cleanup_free_ char *target = NULL;
		_cleanup_free_ char *path = NULL;

		if (name[0] != '.' || !ends_with(name + 1, ".lock"))
			continue;
		path = path_join(cache->directory, name);
		target = text_format("%s/%.*s", cache->directory,
				     (int)(strlen(name + 1) - strlen(".lock")), name + 1);
		if (!path || !target)
			return -ENOMEM;
		if (!claim_is_held(path, false))
			r = lock_acquire(ctx, target, &lock);
	}
	return r;
}

int cache_trim(const struct context *ctx, const struct cache *cache, uint64_t limit)
{
	_cleanup_(inventory_release) struct inventory inventory = { 0 };
	uint64_t total = 0;
	int r = take_inventory(ctx, cache, &inventory);

	ARRAY_SORT(&inventory.items, newest_first);
	for (size_t i = 0; r >= 0 && i < inventory.items.count; i++) {
		total += inventory.items.items[i].size;
		if (total > limit)
			r = cache_remove(ctx, inventory.items.items[i].path);
	}
	return r < 0 ? r : clear_leftovers(ctx, cache);
}

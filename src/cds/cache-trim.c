/* Keeps a cache within its bound. */
#include <ctype.h>

#include "base/path.h"
#include "base/text.h"
#include "cds/bind.h"
#include "cds/cache.h"

#define DEFAULT_LIMIT (1ULL << 30)

enum {
	/* What a file counts for at least, so that their number is bounded too. */
	SMALLEST_FILE = 64 << 10
};

struct item {
	const char *path;
	uint64_t size;
	struct timespec used;
};

uint64_t cache_limit(void)
{
	static const char units[] = "KMG";
	const char *text = getenv("JVMDB_CDS_LIMIT");
	unsigned long long limit;
	const char *unit;
	char *end;

	if (!text || !isdigit((unsigned char)text[0]))
		return DEFAULT_LIMIT;
	limit = MIN(strtoull(text, &end, 10), UINT64_MAX >> 30);
	unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
	return limit << (unit ? 10 * (unit - units + 1) : 0);
}

static int newest_first(const void *a, const void *b)
{
	const struct timespec *first = &((const struct item *)a)->used;
	const struct timespec *second = &((const struct item *)b)->used;

	return first->tv_sec != second->tv_sec ? COMPARE(second->tv_sec, first->tv_sec)
					       : COMPARE(second->tv_nsec, first->tv_nsec);
}

/* Whether PATH belongs to a run that is being recorded, or to a dump under way. */
static bool is_in_hand(const char *path)
{
	const char *name = path_name(path);
	_cleanup_free_ char *job =
		text_format("%.*s" SUFFIX_JOB, (int)(name + strcspn(name, "-.") - path), path);

	return !job || (!ends_with(path, SUFFIX_ARCHIVE) && claim_is_held(job, false));
}

/* An archive and its record are one item, last used when the record was touched. Returns 0 or 1. */
static int describe(const struct strings *paths, const char *path, struct item *item)
{
	_cleanup_free_ char *partner = ends_with(path, RECORD_SUFFIX)
					       ? strndup(path, strlen(path) - strlen(RECORD_SUFFIX))
					       : text_format("%s" RECORD_SUFFIX, path);
	struct stat status;

	if (!partner)
		return -ENOMEM;
	if ((ends_with(path, RECORD_SUFFIX) && strings_search(paths, partner)) ||
	    lstat(path, &status) < 0 || S_ISDIR(status.st_mode) || is_in_hand(path))
		return 0;

	*item = (struct item){ path, MAX((uint64_t)status.st_size, SMALLEST_FILE), status.st_mtim };
	if (lstat(partner, &status) == 0) {
		item->size += (uint64_t)status.st_size;
		item->used = status.st_mtim;
	}
	return 1;
}

static int remove_item(const struct context *ctx, const char *path)
{
	_cleanup_free_ char *record = text_format("%s" RECORD_SUFFIX, path);

	if (!record)
		return -ENOMEM;
	if ((unlink(path) < 0 && errno != ENOENT) || (unlink(record) < 0 && errno != ENOENT))
		return log_errno(ctx, last_error(), path);
	log_info(ctx, "removed %s", path);
	return 0;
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
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_free_ struct item *items = NULL;
	uint64_t total = 0;
	size_t count = 0;
	int r = cache_list(cache, NULL, "", &paths);

	if (r < 0)
		return log_errno(ctx, r, cache->directory);
	items = calloc(paths.count + 1, sizeof(*items));
	if (!items)
		return -ENOMEM;
	for (size_t i = 0; i < paths.count; i++) {
		r = describe(&paths, paths.items[i], &items[count]);
		if (r < 0)
			return r;
		count += (size_t)r;
	}

	array_sort(items, count, sizeof(*items), newest_first);
	for (size_t i = 0; r >= 0 && i < count; i++) {
		total += items[i].size;
		if (total > limit)
			r = remove_item(ctx, items[i].path);
	}
	return r < 0 ? r : clear_leftovers(ctx, cache);
}

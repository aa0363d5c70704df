#include "repo/merge.h"

#include "repo/repository.h"
#include "repo/save.h"

struct merger {
	ARRAY(struct repository) parts; /* all are there before the first is opened */
	struct package_records records;
	struct repository old;
};

static void merger_release(struct merger *merger)
{
	package_records_release(&merger->records);
	repository_close(&merger->old);
	for (size_t i = 0; i < merger->parts.count; i++)
		repository_close(&merger->parts.items[i]);
	free(merger->parts.items);
}

static int add_part(const struct context *ctx, struct repository *part, const char *path,
		    struct package_records *records)
{
	int r = repository_open(part, path);

	if (r >= 0)
		r = sql_verify(&part->sql);
	if (r < 0)
		return r == -ENOMEM ? r : repository_check(ctx, part);
	for (size_t i = 0; r >= 0 && i < part->packages.count; i++)
		r = package_records_add(records, &part->packages.items[i]);
	return r;
}

static int compare_packages(const void *a, const void *b)
{
	return package_compare(*(const struct package_record *const *)a,
			       *(const struct package_record *const *)b);
}

/* Of one file, what a part has read of it comes first. */
static int compare_records(const void *left, const void *right)
{
	const struct package_record *a = *(const struct package_record *const *)left;
	const struct package_record *b = *(const struct package_record *const *)right;
	int order = package_compare(a, b);

	return order != 0 ? order : (b->is_whole || b->damage) - (a->is_whole || a->damage);
}

int repo_merge(const struct context *ctx, const char *database, const struct strings *parts)
{
	_cleanup_(merger_release) struct merger merger = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	struct package_records *records = &merger.records;
	int r = lock_acquire(ctx, database, &lock);

	if (r >= 0)
		r = sql_may_replace(ctx, lock.target, &repository_format);
	for (size_t i = 0; r >= 0 && i < parts->count; i++)
		r = ARRAY_ADD(&merger.parts) ? 0 : -ENOMEM;
	for (size_t i = 0; r >= 0 && i < parts->count; i++)
		r = add_part(ctx, &merger.parts.items[i], parts->items[i], records);
	if (r < 0)
		return r;
	ARRAY_SORT(records, compare_records);
	ARRAY_UNIQUE(records, compare_packages);
	if (repository_open(&merger.old, lock.target) >= 0 && sql_verify(&merger.old.sql) >= 0 &&
	    repository_holds(&merger.old, records))
		return 0;
	return repository_save(ctx, records, FOR_QUERIES, &lock);
}

#include "repo/work.h"

#include "base/path.h"
#include "base/text.h"
#include "repo/save.h"

#define DIGESTS_NAME "digests"
#define PART_PREFIX "part-"

enum {
	MAX_DIGESTS_SIZE = 1 << 30
};

static int compare_statuses(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct digest));
}

/* The file ends with the digest of all before it. */
static int load_digests(struct work *work)
{
	_cleanup_free_ char *path = path_join(work->directory, DIGESTS_NAME);
	_cleanup_buffer_ struct buffer bytes = { 0 };
	int r = path ? file_load(path, MAX_DIGESTS_SIZE, &bytes) : -ENOMEM;
	size_t count = bytes.size / sizeof(struct known_digest);
	struct cursor cursor = cursor_le(buffer_span(&bytes));
	struct digest sum = digest_of(cursor_take(&cursor, count * sizeof(struct known_digest)));

	cursor_expect(&cursor, HASH_SPAN(sum));
	if (r < 0 || cursor.overrun)
		return r == -ENOMEM ? r : 0;
	work->digests.items = (struct known_digest *)(void *)TAKE_PTR(bytes.data);
	work->digests.count = count;
	return 0;
}

static int open_part(struct work *work, const char *path)
{
	struct repository **added = ARRAY_ADD(&work->parts);
	int r;

	if (added)
		*added = calloc(1, sizeof(**added));
	if (!added || !*added)
		return -ENOMEM;
	r = repository_open(*added, path);
	return r < 0 ? r : sql_verify(&(*added)->sql);
}

/* Another user could plant a digest, or a link where we are to write. */
static int check_directory(const struct work *work, bool *exists)
{
	struct stat status;

	*exists = lstat(work->directory, &status) == 0;
	if (*exists && (!S_ISDIR(status.st_mode) || !is_protected(&status, geteuid(), false)))
		return log_error(work->ctx, -EPERM,
				 "%s: is not a directory that only this user can change; remove it",
				 work->directory);
	return 0;
}

int work_open(struct work *work, const char *database)
{
	_cleanup_strings_ struct strings names = { 0 };
	const char *name = path_name(database);
	bool exists;
	int r;

	work->directory = text_format("%.*s.%s.work", (int)(name - database), database, name);
	r = work->directory ? check_directory(work, &exists) : -ENOMEM;
	if (r < 0 || !exists)
		return r;
	if (directory_list(work->directory, &names) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < names.count; i++) {
		_cleanup_free_ char *path = path_join(work->directory, names.items[i]);

		if (!starts_with(names.items[i], PART_PREFIX))
			continue;
		work->next_part = MAX(work->next_part,
				      strtoul(names.items[i] + strlen(PART_PREFIX), NULL, 10) + 1);
		if (!path || open_part(work, path) == -ENOMEM)
			return -ENOMEM;
	}
	return load_digests(work);
}

const struct digest *work_find_digest(const struct work *work, struct digest status)
{
	const struct known_digest *known = ARRAY_FIND(&work->digests, &status, compare_statuses);

	return known ? &known->content : NULL;
}

static int lock_file(const struct work *work, const char *name, struct lock *lock)
{
	_cleanup_free_ char *path = path_join(work->directory, name);
	bool exists;
	int r;

	if (mkdir(work->directory, 0755) < 0 && errno != EEXIST)
		return log_errno(work->ctx, last_error(), work->directory);
	r = path ? check_directory(work, &exists) : -ENOMEM;
	return r < 0 ? r : lock_acquire(work->ctx, path, lock);
}

int work_save_digests(struct work *work, struct known_digest *digests, size_t count)
{
	const struct span all = { (const uint8_t *)digests, count * sizeof(*digests) };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	struct digest sum;
	int r;

	array_sort(digests, count, sizeof(*digests), compare_statuses);
	if (span_equal(all, (struct span){ (const uint8_t *)work->digests.items,
					   work->digests.count * sizeof(*digests) }))
		return 0;
	sum = digest_of(all);
	buffer_append(&bytes, all);
	buffer_append(&bytes, HASH_SPAN(sum));
	r = bytes.failed ? -ENOMEM : lock_file(work, DIGESTS_NAME, &lock);
	return r < 0 ? r : atomic_write(work->ctx, &lock, 0644, buffer_span(&bytes));
}

int work_save_part(struct work *work, const struct package_records *packages,
		   const struct repository **out)
{
	_cleanup_free_ char *name = text_format(PART_PREFIX "%zu", work->next_part++);
	_cleanup_lock_ struct lock lock = { 0 };
	int r = name ? lock_file(work, name, &lock) : -ENOMEM;

	if (r >= 0)
		r = repository_save(work->ctx, packages, FOR_PACKAGES, &lock);
	if (r < 0)
		return r;
	r = open_part(work, lock.target);
	if (r == -ENOMEM)
		return r;
	*out = work->parts.items[work->parts.count - 1];
	return repository_check(work->ctx, *out);
}

/* A run that was killed may have left a part's lock and its temporary too. */
int work_finish(const struct work *work)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(work->directory, &names);

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *path = path_join(work->directory, names.items[i]);
		const char *name = names.items[i];

		if (starts_with(name + (*name == '.'), PART_PREFIX) ||
		    starts_with(name, "." DIGESTS_NAME "."))
			r = path ? file_remove(work->ctx, path) : -ENOMEM;
	}
	rmdir(work->directory);
	return r;
}

void work_release(struct work *work)
{
	for (size_t i = 0; i < work->parts.count; i++) {
		if (work->parts.items[i])
			repository_close(work->parts.items[i]);
		free(work->parts.items[i]);
	}
	free(work->parts.items);
	free(work->digests.items);
	free(work->directory);
}

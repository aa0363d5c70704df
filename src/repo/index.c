#include "repo/index.h"

#include <time.h>

#include "base/mutex.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "java/jar-facts.h"
#include "repo/package-file.h"
#include "repo/work.h"

enum {
	MAX_TREE_FILES = 10000000,
	/* Files of less than this together are digested again sooner than a list of digests is
	 * kept. */
	REMEMBERED_FROM_MB = 64,
	/* What has been read goes to a part once it is this large, or has taken that share of the
	 * run. */
	PART_MB = 32,
	PART_SHARE = 20,
};

struct candidate {
	const char *path;
	struct digest status; /* stat_digest() */
	bool is_settled;      /* the file cannot be written again without a change to that */
	bool is_unreadable;   /* for a reason that may pass, so that nothing is recorded */
	struct package_record own;
	const struct package_record *stored; /* in its place, or NULL */
};

struct candidates {
	struct candidate **items;
	size_t count;
	size_t capacity;
};

struct indexer {
	const struct context *ctx;
	const struct repo_request *request;
	struct lock lock;
	struct repository old;
	struct work work;
	struct strings paths;
	struct candidate *all;      /* for each of those */
	struct candidates readable; /* each distinct file once */
	struct candidates wanted;   /* those that are being read */
	enum package_depth depth;
	pthread_mutex_t mutex; /* guards the work and what follows */
	struct candidates unsaved;
	size_t unsaved_size;
	time_t start, last_part;
};

static void indexer_release(struct indexer *indexer)
{
	for (size_t i = 0; indexer->all && i < indexer->paths.count; i++)
		package_record_release(&indexer->all[i].own);
	free(indexer->all);
	free(indexer->readable.items);
	free(indexer->wanted.items);
	free(indexer->unsaved.items);
	strings_release(&indexer->paths);
	work_release(&indexer->work);
	repository_close(&indexer->old);
	lock_release(&indexer->lock);
}

static const struct package_record *record_of(const struct candidate *candidate)
{
	return candidate->stored ? candidate->stored : &candidate->own;
}

static int candidates_add(struct candidates *list, struct candidate *candidate)
{
	struct candidate **added = ARRAY_ADD(list);

	if (added)
		*added = candidate;
	return added ? 0 : -ENOMEM;
}

static int compare_packages(const void *a, const void *b)
{
	return package_compare(record_of(*(struct candidate *const *)a),
			       record_of(*(struct candidate *const *)b));
}

static int list_records(struct candidates *list, struct package_records *records)
{
	int r = 0;

	ARRAY_SORT(list, compare_packages);
	for (size_t i = 0; r >= 0 && i < list->count; i++)
		if (!list->items[i]->is_unreadable)
			r = package_records_add(records, record_of(list->items[i]));
	return r;
}

/* What precedes a file's first digit decides, so that the versions of a package stay together. */
static int add_if_in_part(struct indexer *indexer, const char *path)
{
	const char *name = path_name(path);
	uint32_t hash = crc32_of(span_slice(span_of(name), 0, strcspn(name, "0123456789")));

	return hash % indexer->request->part_count + 1 == indexer->request->part
		       ? strings_add(&indexer->paths, path)
		       : 0;
}

static int list_input(struct indexer *indexer, const char *input)
{
	_cleanup_strings_ struct strings files = { 0 };
	int r;

	if (!is_directory(input)) {
		if (access(input, R_OK) < 0)
			return log_errno(indexer->ctx, last_error(), input);
		return package_format_of(path_name(input)) == FORMAT_COUNT
			       ? log_error(
					 indexer->ctx, -EINVAL,
					 "%s: its name is not that of a .deb, .rpm, pacman or apk package",
					 input)
			       : add_if_in_part(indexer, input);
	}
	r = listing_read_tree(indexer->ctx, input, SUBDIRECTORIES_ALL, MAX_TREE_FILES, &files);
	for (size_t i = 0; r >= 0 && i < files.count; i++)
		if (package_format_of(path_name(files.items[i])) != FORMAT_COUNT)
			r = add_if_in_part(indexer, files.items[i]);
	return r;
}

static int skip(const struct indexer *indexer, int error, const char *path, const char *why)
{
	if (error == -ENOMEM || indexer->request->strict)
		return error == -ENOMEM ? error
					: log_error(indexer->ctx, error, "%s: %s", path, why);
	log_warning(indexer->ctx, "%s: %s; skipped", path, why);
	return 0;
}

static int identify(void *data, size_t index)
{
	const struct indexer *indexer = data;
	struct candidate *candidate = &indexer->all[index];
	_cleanup_file_ struct file file = FILE_CLOSED;
	const struct digest *known = NULL;
	struct stat status = { 0 };
	int r;

	candidate->path = indexer->paths.items[index];
	r = stat(candidate->path, &status) < 0 ? last_error() : 0;
	candidate->status = stat_digest(&status);
	candidate->is_settled = status.st_ctime + SETTLING_SECONDS < indexer->start;
	candidate->own =
		(struct package_record){ strdup(path_name(candidate->path)),
					 (uint64_t)status.st_size,
					 .format = package_format_of(path_name(candidate->path)) };
	if (!candidate->own.file)
		return -ENOMEM;
	if (r >= 0)
		known = work_find_digest(&indexer->work, candidate->status);
	if (known)
		candidate->own.digest = *known;
	else if (r >= 0 && (r = file_open(candidate->path, &file)) >= 0)
		r = digest_file(&file, &candidate->own.digest);
	candidate->is_unreadable = r < 0;
	return r < 0 ? skip(indexer, r, candidate->path, error_text(r)) : 0;
}

static int remember_digests(struct indexer *indexer)
{
	_cleanup_free_ struct known_digest *digests =
		calloc(indexer->paths.count + 1, sizeof(*digests));
	uint64_t size = 0;
	size_t count = 0;

	if (!digests)
		return -ENOMEM;
	for (size_t i = 0; i < indexer->paths.count; i++) {
		const struct candidate *candidate = &indexer->all[i];

		size += candidate->own.size;
		if (candidate->is_settled && !candidate->is_unreadable)
			digests[count++] =
				(struct known_digest){ candidate->status, candidate->own.digest };
	}
	return size >> 20 < REMEMBERED_FROM_MB ? 0
					       : work_save_digests(&indexer->work, digests, count);
}

static int compare_identities(const struct package_record *a, const struct package_record *b)
{
	int order = span_compare(HASH_SPAN(a->digest), HASH_SPAN(b->digest));

	if (order == 0)
		order = COMPARE(a->size, b->size);
	return order != 0 ? order : strcmp(a->file, b->file);
}

static int compare_files(const void *a, const void *b)
{
	return compare_identities(&(*(struct candidate *const *)a)->own,
				  &(*(struct candidate *const *)b)->own);
}

static int compare_with_file(const void *record, const void *candidate)
{
	return compare_identities(record, &(*(struct candidate *const *)candidate)->own);
}

/* The candidates are in the order of compare_files(). */
static void take_stored(const struct indexer *indexer, const struct repository *repository)
{
	for (size_t i = 0; sql_status(&repository->sql) == 0 && i < repository->packages.count;
	     i++) {
		const struct package_record *package = &repository->packages.items[i];
		struct candidate **found =
			ARRAY_FIND(&indexer->readable, package, compare_with_file);

		if (found && (!(*found)->stored || package->is_whole))
			(*found)->stored = package;
	}
}

static int find_candidates(struct indexer *indexer)
{
	struct candidates *readable = &indexer->readable;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < indexer->request->inputs->count; i++)
		r = list_input(indexer, indexer->request->inputs->items[i]);
	if (r < 0)
		return r;
	strings_sort(&indexer->paths);
	indexer->all = calloc(indexer->paths.count + 1, sizeof(*indexer->all));
	r = indexer->all ? parallel_for(indexer->ctx, "Comparing packages", indexer->paths.count,
					identify, indexer)
			 : -ENOMEM;
	for (size_t i = 0; r >= 0 && i < indexer->paths.count; i++)
		if (!indexer->all[i].is_unreadable)
			r = candidates_add(readable, &indexer->all[i]);
	ARRAY_SORT(readable, compare_files);
	ARRAY_UNIQUE(readable, compare_files);
	take_stored(indexer, &indexer->old);
	for (size_t i = 0; i < indexer->work.parts.count; i++)
		take_stored(indexer, indexer->work.parts.items[i]);
	return r < 0 ? r : remember_digests(indexer);
}

/* So a run that is killed keeps what it has read, and a long one does not hold it all in memory. */
static int save_in_time(struct indexer *indexer, struct candidate *candidate)
{
	_cleanup_(package_records_release) struct package_records records = { 0 };
	const struct repository *part = NULL;
	time_t now = time(NULL);
	int r;

	LOCK_SCOPE(&indexer->mutex);
	for (size_t i = 0; i < candidate->own.files.count; i++)
		indexer->unsaved_size += skeleton_bytes_size(&candidate->own.files.items[i].bytes);
	r = candidates_add(&indexer->unsaved, candidate);
	if (r < 0 || (indexer->unsaved_size >> 20 < PART_MB &&
		      now - indexer->last_part <= 1 + (now - indexer->start) / PART_SHARE))
		return r;
	r = list_records(&indexer->unsaved, &records);
	if (r >= 0)
		r = work_save_part(&indexer->work, &records, &part);
	for (size_t i = 0; r >= 0 && i < indexer->unsaved.count; i++) {
		indexer->unsaved.items[i]->stored = &part->packages.items[i];
		package_record_empty(&indexer->unsaved.items[i]->own);
	}
	indexer->unsaved.count = indexer->unsaved_size = 0;
	indexer->last_part = now;
	return r;
}

/* The rest of the package counts, as it would on a machine. */
static int warn_of_bad_files(const struct indexer *indexer, const struct candidate *candidate)
{
	const struct package_record *package = &candidate->own;
	const struct packaged_file *first = NULL;
	_cleanup_(skeleton_freep) struct skeleton *skeleton = NULL;
	struct cause cause = { "" };
	size_t count = 0;

	for (size_t i = 0; i < package->files.count; i++)
		if (package->files.items[i].source.contents == 0 && count++ == 0)
			first = &package->files.items[i];
	if (first && skeleton_open(&first->source, &skeleton, &cause) == -ENOMEM)
		return -ENOMEM;
	if (count > 1)
		log_warning(indexer->ctx,
			    "%s: %s: %s; it and %zu more that cannot be read have no classes",
			    candidate->path, first->path, cause.text, count - 1);
	else if (first)
		log_warning(indexer->ctx, "%s: %s: %s; it has no classes", candidate->path,
			    first->path, cause.text);
	return 0;
}

static int read_file(const struct indexer *indexer, struct candidate *candidate,
		     struct cause *cause)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	struct stat status;
	int r = file_open(candidate->path, &file);

	if (r < 0)
		return cause_errno(cause, r == -EBADMSG ? -EIO : r);
	r = package_file_read(&file, indexer->depth, &candidate->own, cause);
	if (fstat(file.fd, &status) < 0 || !digest_equal(stat_digest(&status), candidate->status))
		return cause_set(cause, -ESTALE, "it changed while it was being read");
	return r;
}

static int read_candidate(void *data, size_t index)
{
	struct indexer *indexer = data;
	struct candidate *candidate = indexer->wanted.items[index];
	struct package_record *own = &candidate->own;
	struct package_record identity = { TAKE_PTR(own->file), own->size, own->digest,
					   .format = own->format };
	struct cause cause;
	int r;

	package_record_release(own);
	*own = identity;
	candidate->stored = NULL;
	if (indexer->depth == PACKAGE_WHOLE)
		log_info(indexer->ctx, "%s: reading it (%zu of %zu)", candidate->path, index + 1,
			 indexer->wanted.count);
	r = read_file(indexer, candidate, &cause);
	if (r < 0 && !error_is_of_content(r)) {
		candidate->is_unreadable = true;
		return skip(indexer, r, candidate->path, cause.text);
	}
	if (r < 0)
		return (own->damage = strdup(cause.text)) ? 0 : -ENOMEM;
	if (indexer->depth == PACKAGE_DESCRIPTION)
		return 0;
	return warn_of_bad_files(indexer, candidate) < 0 ? -ENOMEM
							 : save_in_time(indexer, candidate);
}

/* The largest first, so that no thread is left with a long file at the end. */
static int compare_sizes(const void *a, const void *b)
{
	return COMPARE((*(struct candidate *const *)b)->own.size,
		       (*(struct candidate *const *)a)->own.size);
}

static int read_wanted(struct indexer *indexer, enum package_depth depth)
{
	indexer->depth = depth;
	ARRAY_SORT(&indexer->wanted, compare_sizes);
	return parallel_for(indexer->ctx,
			    depth == PACKAGE_WHOLE ? "Reading packages" : "Reading versions",
			    indexer->wanted.count, read_candidate, indexer);
}

/* Lists the candidates of one STANDING as wanted, but for those that are whole. */
static int want(struct indexer *indexer, enum package_standing wanted)
{
	const struct package_record *previous = NULL;
	int r = 0;

	indexer->wanted.count = 0;
	ARRAY_SORT(&indexer->readable, compare_packages);
	for (size_t i = 0; r >= 0 && i < indexer->readable.count; i++) {
		struct candidate *candidate = indexer->readable.items[i];
		const struct package_record *package = record_of(candidate);
		enum package_standing standing = candidate->is_unreadable
							 ? STANDING_SUPERSEDED
							 : package_standing(package, previous);

		previous = standing == STANDING_CURRENT ? package : previous;
		if (standing == wanted && !package->is_whole)
			r = candidates_add(&indexer->wanted, candidate);
	}
	return r;
}

/* Only the newest of a name is read whole. If that turns out to be bad, the next one counts. */
static int read_packages(struct indexer *indexer)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < indexer->readable.count; i++)
		if (!indexer->readable.items[i]->stored)
			r = candidates_add(&indexer->wanted, indexer->readable.items[i]);
	if (r >= 0)
		r = read_wanted(indexer, PACKAGE_DESCRIPTION);
	while (r >= 0 && (r = want(indexer, STANDING_CURRENT)) >= 0 && indexer->wanted.count > 0)
		r = read_wanted(indexer, PACKAGE_WHOLE);
	if (r >= 0)
		r = want(indexer, STANDING_SKIPPED);
	for (size_t i = 0; r >= 0 && i < indexer->wanted.count; i++)
		r = skip(indexer, -EBADMSG, indexer->wanted.items[i]->path,
			 record_of(indexer->wanted.items[i])->damage);
	return r;
}

/* One that is damaged is made again. */
static int open_old(struct indexer *indexer)
{
	int r = lock_acquire(indexer->ctx, indexer->request->database, &indexer->lock);

	if (r >= 0)
		r = sql_may_replace(indexer->ctx, indexer->lock.target, &repository_format);
	if (r < 0)
		return r;
	r = repository_open(&indexer->old, indexer->lock.target);
	if (r >= 0)
		r = sql_verify(&indexer->old.sql);
	return r == -ENOMEM ? r : work_open(&indexer->work, indexer->lock.target);
}

int repo_index(const struct context *ctx, const struct repo_request *request)
{
	_cleanup_(indexer_release) struct indexer indexer = { ctx, request, .work.ctx = ctx,
							      .mutex = PTHREAD_MUTEX_INITIALIZER };
	_cleanup_(package_records_release) struct package_records records = { 0 };
	int r = open_old(&indexer);

	indexer.start = indexer.last_part = time(NULL);
	if (r >= 0)
		r = find_candidates(&indexer);
	if (r >= 0)
		r = read_packages(&indexer);
	if (r >= 0)
		r = list_records(&indexer.readable, &records);
	if (r >= 0 && !repository_holds(&indexer.old, &records))
		r = repository_save(ctx, &records, request->use, &indexer.lock);
	if (r < 0)
		return r;
	log_info(ctx, "%s: has %zu package files", request->database, records.count);
	return work_finish(&indexer.work);
}

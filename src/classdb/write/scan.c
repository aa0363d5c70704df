#include "classdb/write/scan.h"

#include <sys/stat.h>

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "classdb/write/jar-names.h"
#include "classdb/write/native-names.h"
#include "java/nested.h"

struct candidate {
	const char *path;
	char *target; /* of a link under a root */
	bool is_link;
	bool is_private;
	bool is_skipped; /* no regular file, or a link that another candidate stands for */
	dev_t device;
	ino_t inode;
	off_t size;
	struct candidate *next_alias;
	struct library library;
	struct scan *inside; /* what is nested in it, or NULL */
	int error;
	struct cause cause;
};

struct batch {
	ARRAY(struct candidate) candidates;
	const struct catalog *known;
	const struct root *root; /* NULL where the host may follow links */
	const struct catalog *target;
	const struct strings *siblings;
};

static void batch_release(struct batch *batch)
{
	for (size_t i = 0; i < batch->candidates.count; i++) {
		library_release(&batch->candidates.items[i].library);
		free(batch->candidates.items[i].target);
		if (batch->candidates.items[i].inside)
			scan_release(batch->candidates.items[i].inside);
		free(batch->candidates.items[i].inside);
	}
	free(batch->candidates.items);
}

/* Leaves *TARGET NULL if PATH can be opened as it is. */
static int follow(const struct batch *batch, const char *path, char **target)
{
	return batch->root && is_symlink(path) ? root_realpath(batch->root, path, target) : 0;
}

static int add_candidate(struct batch *batch, const char *directory, const char *path)
{
	struct candidate *candidate = ARRAY_ADD(&batch->candidates);

	if (!candidate)
		return -ENOMEM;
	candidate->path = path;
	candidate->library.path = path_relative(directory, path);
	if (!candidate->library.path)
		return -ENOMEM;
	candidate->is_private = scope_is_private(batch->target->scope, candidate->library.path);
	return 0;
}

/* A package links to its dependencies' jars, which the database of their own directory has. */
static int leads_to_other_database(const struct batch *batch, const struct candidate *link,
				   bool *leads)
{
	_cleanup_free_ char *real =
		link->target ? strdup(link->target) : realpath(link->path, NULL);

	if (!real)
		return errno == ENOMEM ? -ENOMEM : 0;
	for (size_t i = 0; i < batch->siblings->count; i++)
		*leads |= path_within(real, batch->siblings->items[i]) &&
			  !streq(batch->siblings->items[i], batch->target->directory);
	return 0;
}

static int stat_candidate(void *data, size_t index)
{
	struct batch *batch = data;
	struct candidate *candidate = &batch->candidates.items[index];
	const char *path = candidate->path;
	struct stat status = { 0 };
	int r = lstat(path, &status) < 0 ? last_error() : 0;
	bool is_link = S_ISLNK(status.st_mode);

	if (is_link)
		r = follow(batch, path, &candidate->target);
	if (is_link && r == 0 && stat(candidate->target ? candidate->target : path, &status) < 0)
		r = last_error();
	if (r == -ENOENT || r == -ELOOP || r == -ENOTDIR || (r == 0 && !S_ISREG(status.st_mode))) {
		candidate->is_skipped = true;
		return 0;
	}

	candidate->error = r < 0 ? cause_errno(&candidate->cause, r) : 0;
	candidate->is_link = is_link && r == 0;
	candidate->device = status.st_dev;
	candidate->inode = status.st_ino;
	candidate->size = status.st_size;
	if (candidate->is_link && candidate->is_private)
		r = leads_to_other_database(batch, candidate, &candidate->is_skipped);
	return r == -ENOMEM ? r : 0;
}

/* The largest first, so that no thread is left with a long file at the end; then by file. */
static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left;
	const struct candidate *b = right;

	if (a->size != b->size)
		return COMPARE(b->size, a->size);
	if (a->device != b->device || a->inode != b->inode)
		return a->device != b->device ? COMPARE(a->device, b->device)
					      : COMPARE(a->inode, b->inode);
	if (a->is_private != b->is_private)
		return COMPARE(a->is_private, b->is_private);
	if (a->is_link != b->is_link)
		return COMPARE(a->is_link, b->is_link);
	return strcmp(a->library.path, b->library.path);
}

/*
 * A symlink counts under the file's own name if that is here too, or else under the first link's.
 * Hard links stay apart, since a copy of the directory would part them. A private file counts
 * under a link that makes it part of the ext directory.
 */
static void group_links(struct batch *batch)
{
	struct candidate *first = NULL;
	struct candidate *last = NULL;

	ARRAY_SORT(&batch->candidates, compare_candidates);
	for (size_t i = 0; i < batch->candidates.count; i++) {
		struct candidate *candidate = &batch->candidates.items[i];

		if (!first || first->device != candidate->device ||
		    first->inode != candidate->inode) {
			first = last = candidate;
		} else if (candidate->is_link || first->is_link) {
			candidate->is_skipped = true;
			last = last->next_alias = candidate;
		}
	}
}

static bool zip_starts_at(const struct file *file, uint64_t offset)
{
	uint8_t magic[4];

	return file_read(file, offset, magic, sizeof(magic)) == 0 &&
	       span_is((struct span){ magic, sizeof(magic) }, "PK\3\4");
}

static int truncated_zip(struct cause *cause)
{
	return cause_set(cause, -EBADMSG, "truncated or corrupt zip file: it has no end record");
}

/* A file that is neither ELF nor zip is no error, unless it was evidently meant to be one. */
static int check_other(const char *path, const struct file *file, struct cause *cause)
{
	bool jar = ends_with(path, ".jar");

	if (zip_starts_at(file, 0))
		return truncated_zip(cause);
	if (file->size == 0 && (jar || ends_with(path, ".so") || strstr(path_name(path), ".so.")))
		return ends_with(path, CLASS_LIST_SUFFIX)
			       ? 0
			       : cause_set(cause, -EBADMSG, "the file is empty");
	return jar ? cause_set(cause, -EBADMSG, "not a zip file") : 0;
}

static int add_exports(struct library *library, const struct file *file, struct cause *cause)
{
	_cleanup_elf_ struct elf_library elf = { 0 };
	bool jar = library->identity.contents & CONTENTS_JAR;
	int r = elf_library_open(&elf, file, cause);

	if (r == NOT_A_LIBRARY && !jar)
		library->identity.contents = 0;
	if (r < 0)
		return r == NOT_A_LIBRARY ? 0 : r;
	if (!jar && zip_starts_at(file, elf.end))
		return truncated_zip(cause);
	return native_add_exports(library, &elf, cause);
}

static int add_list(const struct batch *batch, struct library *library, const char *path,
		    struct cause *cause)
{
	_cleanup_free_ char *list = text_format("%s" CLASS_LIST_SUFFIX, path);
	_cleanup_free_ char *target = NULL;
	int r = list ? follow(batch, list, &target) : -ENOMEM;

	if (r < 0)
		return r == -ENOENT ? 0 : cause_errno(cause, r);
	return native_add_list(library, target ? target : list, cause);
}

static int add_nested(void *data, const char *path, const struct zip *zip, const char *folder,
		      struct cause *cause)
{
	_cleanup_library_ struct library library = { 0 };
	struct scan *inside = data;
	int r;

	library.path = path_relative(inside->catalog.directory, path);
	if (!library.path)
		return -ENOMEM;
	library.identity = (struct identity){ CONTENTS_JAR | CONTENTS_NESTED, zip->file->size,
					      jar_digest(zip) };
	r = *folder ? jar_add_folder_names(&library, zip, folder, cause)
		    : jar_add_names(&library, zip, cause);
	if (r >= 0)
		r = library_sort(&library);
	return r < 0 ? r : catalog_add_library(&inside->catalog, &library);
}

static int skip_nested(void *inside, const char *path, const struct cause *cause)
{
	return scan_reject(inside, path, cause);
}

static int read_nested(const struct batch *batch, struct candidate *candidate,
		       const struct zip *zip)
{
	struct scan *inside = calloc(1, sizeof(*inside));

	candidate->inside = inside;
	if (inside)
		inside->catalog.directory = strdup(batch->target->directory);
	if (!inside || !inside->catalog.directory)
		return -ENOMEM;
	return nested_walk(&(struct nested_walk){ add_nested, skip_nested, .data = inside },
			   candidate->path, zip);
}

static int read_library(const struct batch *batch, struct candidate *candidate)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_zip_ struct zip zip = { 0 };
	struct library *library = &candidate->library;
	const struct library *old = batch->known ? catalog_find(batch->known, library->path) : NULL;
	struct cause *cause = &candidate->cause;
	bool elf;
	int r = file_open(candidate->target ? candidate->target : candidate->path, &file);

	if (r < 0)
		return r == -ENOENT ? 0 : cause_errno(cause, r);
	r = identity_read(&file, &zip, &library->identity, cause);
	if (r < 0)
		return r;
	if (library->identity.contents == 0)
		return check_other(candidate->path, &file, cause);

	elf = library->identity.contents & CONTENTS_ELF;
	for (const struct candidate *name = candidate; elf && name && r >= 0;
	     name = name->next_alias)
		r = add_list(batch, library, name->path, cause);
	if (r < 0 || (old && library_same(old, library)))
		return r;

	if (elf)
		r = add_exports(library, &file, cause);
	if (r >= 0 && (library->identity.contents & CONTENTS_JAR))
		r = jar_add_names(library, &zip, cause);
	if (r >= 0)
		r = library_sort(library);
	if (r < 0 || batch->known || !(scope_flags(batch->target->scope) & SCOPE_NESTED) ||
	    !zip.file)
		return r;
	return read_nested(batch, candidate, &zip);
}

static int read_candidate(void *data, size_t index)
{
	struct batch *batch = data;
	struct candidate *candidate = &batch->candidates.items[index];

	if (!candidate->is_skipped && candidate->error == 0)
		candidate->error = read_library(batch, candidate);
	return candidate->error == -ENOMEM ? -ENOMEM : 0;
}

int scan_reject(struct scan *scan, const char *path, const struct cause *cause)
{
	struct reject *reject = ARRAY_ADD(&scan->rejects);

	if (!reject)
		return -ENOMEM;
	*reject = (struct reject){ strdup(path), *cause };
	return reject->path ? 0 : -ENOMEM;
}

/* The first pattern that has one of its names, counted from 1; or 0. */
static uint32_t preferred_by(const struct preferences *preferences,
			     const struct candidate *candidate)
{
	for (uint32_t i = 0; i < preferences->patterns.count; i++)
		for (const struct candidate *name = candidate; name; name = name->next_alias)
			if (preferences_match(preferences, i, name->path))
				return i + 1;
	return 0;
}

static int collect(struct scan *scan, struct candidate *candidate)
{
	struct scan *inside = candidate->inside;

	if (candidate->error < 0)
		return scan_reject(scan, candidate->path, &candidate->cause);
	if (candidate->library.identity.contents == 0)
		return 0;
	for (size_t i = 0; inside && i < inside->catalog.libraries.count; i++)
		if (catalog_add_library(&scan->catalog, &inside->catalog.libraries.items[i]) < 0)
			return -ENOMEM;
	for (size_t i = 0; inside && i < inside->rejects.count; i++)
		if (scan_reject(scan, inside->rejects.items[i].path,
				&inside->rejects.items[i].cause) < 0)
			return -ENOMEM;
	candidate->library.preference = preferred_by(&scan->preferences, candidate);
	return catalog_add_library(&scan->catalog, &candidate->library);
}

/* Turns the numbers of patterns into places. Those of one pattern go by name. */
static int number_preferred(struct catalog *catalog, size_t patterns)
{
	_cleanup_free_ uint32_t *before = calloc(patterns + 2, sizeof(*before));
	struct library *libraries = catalog->libraries.items;

	if (!before)
		return -ENOMEM;
	for (size_t i = 0; i < catalog->libraries.count; i++)
		before[libraries[i].preference + 1] += libraries[i].preference > 0;
	for (size_t i = 1; i <= patterns; i++)
		before[i] += before[i - 1];
	for (size_t i = 0; i < catalog->libraries.count; i++)
		if (libraries[i].preference > 0)
			libraries[i].preference = ++before[libraries[i].preference];
	return 0;
}

static int compare_rejects(const void *a, const void *b)
{
	return strcmp(((const struct reject *)a)->path, ((const struct reject *)b)->path);
}

int scan_files(const struct context *ctx, struct scan *scan, const struct root *root,
	       const struct strings *paths, const struct catalog *known)
{
	_cleanup_(batch_release) struct batch batch = { .known = known,
							.target = &scan->catalog,
							.siblings = &scan->siblings,
							.root = root && root->directory ? root
											: NULL };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < paths->count; i++)
		r = add_candidate(&batch, scan->catalog.directory, paths->items[i]);
	if (r < 0)
		return r;
	r = parallel_for(ctx, NULL, batch.candidates.count, stat_candidate, &batch);
	if (r < 0)
		return r;

	group_links(&batch);
	r = parallel_for(ctx, "Reading libraries", batch.candidates.count, read_candidate, &batch);
	for (size_t i = 0; r >= 0 && i < batch.candidates.count; i++)
		r = collect(scan, &batch.candidates.items[i]);
	if (r < 0)
		return r;

	catalog_sort(&scan->catalog);
	ARRAY_SORT(&scan->rejects, compare_rejects);
	return number_preferred(&scan->catalog, scan->preferences.patterns.count);
}

void scan_release(struct scan *scan)
{
	catalog_release(&scan->catalog);
	for (size_t i = 0; i < scan->rejects.count; i++)
		free(scan->rejects.items[i].path);
	free(scan->rejects.items);
	preferences_release(&scan->preferences);
	strings_release(&scan->siblings);
	*scan = (struct scan){ 0 };
}

#include "java/nested.h"

#include <sys/mman.h>

#include "base/output.h"
#include "base/text.h"

enum {
	MAX_DEPTH = 4,
	MAX_SIZE = 256 << 20,
	/* Of all that is inside one file. */
	MAX_COUNT = 10000,
	MAX_TOTAL_MB = 2048,
};

static const char *const folders[] = { "BOOT-INF/classes/", "WEB-INF/classes/",
				       "APP-INF/classes/" };

bool nested_in_folder(struct span name)
{
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (span_starts_with(name, folders[i]))
			return true;
	return false;
}

int nested_extract(const struct zip *zip, const struct zip_entry *entry, struct file *file,
		   struct cause *cause)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct output copy = { 0 };
	int r = zip_read(zip, entry, MAX_SIZE, &bytes, cause);

	if (r < 0)
		return r;
	*file = (struct file){ memfd_create("nested", MFD_CLOEXEC), bytes.size };
	if (file->fd < 0)
		return cause_errno(cause, last_error());
	copy.fd = file->fd;
	output_write(&copy, buffer_span(&bytes));
	r = output_flush(&copy);
	return r < 0 ? cause_errno(cause, r) : 0;
}

bool nested_is_archive(struct span name)
{
	return !span_contains(name, '\0') &&
	       (span_ends_with(name, ".jar") || span_ends_with(name, ".war") ||
		span_ends_with(name, ".ear") || span_ends_with(name, ".rar"));
}

static bool is_spent(const struct nested_walk *walk)
{
	return walk->count > MAX_COUNT || walk->size >> 20 >= MAX_TOTAL_MB;
}

static int walk_inside(struct nested_walk *walk, const char *path, const struct zip *zip,
		       unsigned depth);

static int enter(struct nested_walk *walk, const char *path, const struct zip_walk *outer,
		 unsigned depth, struct cause *cause)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	int r;

	walk->count++;
	walk->size += outer->entry.size <= MAX_SIZE ? outer->entry.size : 0;
	if (is_spent(walk))
		return cause_set(
			cause, -EFBIG,
			"it and the rest are over the limit of %d jars or %d MB in one file",
			MAX_COUNT, MAX_TOTAL_MB);
	if (depth > MAX_DEPTH)
		return cause_set(cause, -EFBIG, "it is nested more than %d deep", MAX_DEPTH);
	r = nested_extract(outer->zip, &outer->entry, &jar.file, cause);
	if (r < 0)
		return r;
	r = zip_open(&jar.zip, &jar.file, cause);
	if (r < 0)
		return r;
	r = walk->visit(walk->data, path, &jar.zip, "", cause);
	return r < 0 ? r : walk_inside(walk, path, &jar.zip, depth + 1);
}

static int visit_folder(struct nested_walk *walk, const char *outer, const struct zip *zip,
			const char *folder)
{
	_cleanup_free_ char *path = NULL;
	struct cause cause;
	struct zip_walk entries = zip_walk_of(zip, &cause);
	bool found = false;
	int r;

	while (!found && zip_next(&entries))
		found = span_starts_with(entries.entry.name, folder);
	if (!found)
		return 0;
	path = text_format("%s" NESTED_MARK "%.*s", outer, (int)strlen(folder) - 1, folder);
	r = path ? walk->visit(walk->data, path, zip, folder, &cause) : -ENOMEM;
	return r < 0 && r != -ENOMEM ? walk->skip(walk->data, path, &cause) : r;
}

static int walk_inside(struct nested_walk *walk, const char *outer, const struct zip *zip,
		       unsigned depth)
{
	struct cause cause;
	struct zip_walk entries = zip_walk_of(zip, &cause);

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (visit_folder(walk, outer, zip, folders[i]) < 0)
			return -ENOMEM;
	while (!is_spent(walk) && zip_next(&entries)) {
		_cleanup_free_ char *path = NULL;
		int r;

		if (!nested_is_archive(entries.entry.name))
			continue;
		path = text_format("%s" NESTED_MARK "%.*s", outer, SPAN_ARGS(entries.entry.name));
		r = path ? enter(walk, path, &entries, depth, &cause) : -ENOMEM;
		if (r == -ENOMEM || (r < 0 && walk->skip(walk->data, path, &cause) < 0))
			return -ENOMEM;
	}
	return 0;
}

int nested_walk(struct nested_walk *walk, const char *path, const struct zip *zip)
{
	return walk_inside(walk, path, zip, 1);
}

#include "java/jar.h"

#include <strings.h>

#include "format/manifest.h"
#include "java/jar-path.h"

int jar_open(struct jar *jar, const char *path, struct cause *cause)
{
	int r = file_open(path, &jar->file);

	return r < 0 ? cause_errno(cause, r) : zip_open(&jar->zip, &jar->file, cause);
}

void jar_close(struct jar *jar)
{
	zip_close(&jar->zip);
	file_close(&jar->file);
}

struct digest jar_digest(const struct zip *zip)
{
	return digest_of(buffer_span(&zip->directory));
}

int jar_manifest(const struct zip *zip, struct buffer *text, struct cause *cause)
{
	struct zip_entry entry;
	int r = zip_find_last(zip, manifest_is_entry, &entry, cause);

	if (r < 0)
		return r == -ENOENT ? 0 : r;
	return zip_read(zip, &entry, MANIFEST_MAX_SIZE, text, cause);
}

int jar_attribute(const struct zip *zip, const char *name, struct buffer *value,
		  struct cause *cause)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = jar_manifest(zip, &text, cause);

	if (r < 0)
		return r;
	manifest_attribute(buffer_span(&text), name, value);
	return buffer_status(value);
}

int manifest_is_multi_release(struct span manifest, bool *answer)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	manifest_attribute(manifest, "Multi-Release", &value);
	*answer = strcasecmp(buffer_text(&value), "true") == 0;
	return buffer_status(&value);
}

int jar_is_multi_release(const struct zip *zip, bool *answer, struct cause *cause)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = jar_manifest(zip, &text, cause);

	return r < 0 ? r : manifest_is_multi_release(buffer_span(&text), answer);
}

static int compare_names(const void *left, const void *right)
{
	return span_compare(((const struct jar_entry *)left)->name,
			    ((const struct jar_entry *)right)->name);
}

/* Of one name, the entry that counts comes last: the highest release, and then the last stored. */
static int compare_entries(const void *left, const void *right)
{
	const struct jar_entry *a = left;
	const struct jar_entry *b = right;
	int order = compare_names(a, b);

	if (order != 0)
		return order;
	return a->release != b->release ? COMPARE(a->release, b->release)
					: COMPARE(a->name.data, b->name.data);
}

void jar_entries_settle(struct jar_entries *entries, unsigned release)
{
	size_t kept = 0;

	ARRAY_SORT(entries, compare_entries);
	for (size_t i = 0; i < entries->count; i++) {
		if (entries->items[i].release > release)
			continue;
		if (kept > 0 && compare_names(&entries->items[kept - 1], &entries->items[i]) == 0)
			kept--;
		entries->items[kept++] = entries->items[i];
	}
	entries->count = kept;
}

int jar_entries_add(struct jar_entries *entries, const struct zip_entry *stored)
{
	struct jar_entry *entry = ARRAY_ADD(entries);
	struct span rest;

	if (!entry)
		return -ENOMEM;
	entry->stored = *stored;
	entry->release = jar_path_release(stored->name, &rest);
	entry->name = entry->release > 0 ? rest : stored->name;
	return 0;
}

int jar_entries_read(struct jar_entries *entries, const struct zip *zip, unsigned release,
		     struct cause *cause)
{
	struct zip_walk walk = zip_walk_of(zip, cause);
	bool has_versions = false;

	while (zip_next(&walk)) {
		if (jar_entries_add(entries, &walk.entry) < 0)
			return -ENOMEM;
		has_versions |= entries->items[entries->count - 1].release > 0;
	}
	if (walk.error == 0 && has_versions && release > 0)
		walk.error = jar_is_multi_release(zip, &has_versions, cause);
	jar_entries_settle(entries, has_versions ? release : 0);
	return walk.error;
}

const struct jar_entry *jar_entries_find(const struct jar_entries *entries, struct span name)
{
	return ARRAY_FIND(entries, &(struct jar_entry){ .name = name }, compare_names);
}

void jar_entries_release(struct jar_entries *entries)
{
	free(entries->items);
	*entries = (struct jar_entries){ 0 };
}

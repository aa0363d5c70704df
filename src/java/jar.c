#include "java/jar.h"

#include <strings.h>

#include "format/manifest.h"
#include "java/jar-path.h"

int jar_attribute(const struct zip *zip, const char *name, struct buffer *value,
		  struct cause *cause)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct zip_entry manifest = { 0 };
	struct zip_entry entry;
	size_t position = 0;
	int r;

	while ((r = zip_next(zip, &position, &entry, cause)) > 0)
		if (manifest_is_entry(entry.name))
			manifest = entry;
	if (r < 0 || manifest.name.size == 0)
		return r;

	r = zip_read(zip, &manifest, MANIFEST_MAX_SIZE, &text, cause);
	return r < 0 ? r : manifest_attribute(buffer_span(&text), name, value);
}

int jar_is_multi_release(const struct zip *zip, struct cause *cause)
{
	_cleanup_buffer_ struct buffer value = { 0 };
	int r = jar_attribute(zip, "Multi-Release", &value, cause);

	return r <= 0 ? r : strcasecmp(buffer_text(&value), "true") == 0;
}

static int compare_names(const void *left, const void *right)
{
	struct span a = ((const struct jar_entry *)left)->name;
	struct span b = ((const struct jar_entry *)right)->name;
	int order = memcmp(a.data, b.data, MIN(a.size, b.size));

	return order != 0 ? order : COMPARE(a.size, b.size);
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

static void drop_hidden(struct jar_entries *entries, unsigned release)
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

int jar_entries_read(struct jar_entries *entries, const struct zip *zip, unsigned release,
		     struct cause *cause)
{
	bool has_versions = false;
	struct zip_entry stored;
	size_t position = 0;
	int r;

	while ((r = zip_next(zip, &position, &stored, cause)) > 0) {
		struct jar_entry *entry = ARRAY_ADD(entries);
		struct span rest;

		if (!entry)
			return -ENOMEM;
		entry->stored = stored;
		entry->release = jar_path_release(stored.name, &rest);
		entry->name = entry->release > 0 ? rest : stored.name;
		has_versions |= entry->release > 0;
	}
	if (r >= 0 && has_versions)
		r = jar_is_multi_release(zip, cause);
	drop_hidden(entries, r > 0 ? release : 0);
	return MIN(r, 0);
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

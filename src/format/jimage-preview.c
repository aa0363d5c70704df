#include "format/jimage-preview.h"

/* The name PREFIX and REST in one. With a slash at its end, it stands for all that is under it. */
struct wanted {
	struct span module;
	struct span prefix;
	struct span rest;
};

/* Compares PART with the start of NAME, and takes that start off. */
static int compare_start(struct span part, struct span *name)
{
	struct span start = span_slice(*name, 0, MIN(part.size, name->size));

	*name = span_slice(*name, start.size, name->size);
	return span_compare(part, start);
}

static int compare_wanted(const void *key, const void *element)
{
	const struct wanted *wanted = key;
	const struct jimage_item *item = element;
	struct span name = item->name;
	int order = span_compare(wanted->module, item->module);

	if (order == 0)
		order = compare_start(wanted->prefix, &name);
	if (order == 0)
		order = compare_start(wanted->rest, &name);
	return order == 0 && name.size > 0 && !span_ends_with(wanted->rest, "/") ? -1 : order;
}

static bool exists(const struct jimage_index *index, const struct wanted *wanted)
{
	return array_find(wanted, index->items, index->count, sizeof(*index->items),
			  compare_wanted);
}

struct span jimage_previewed(struct span name)
{
	return span_starts_with(name, JIMAGE_PREVIEW)
		       ? span_slice(name, strlen(JIMAGE_PREVIEW), name.size)
		       : name;
}

unsigned jimage_preview_marks(const struct jimage_index *index, struct span module,
			      struct span name)
{
	struct wanted other = { module, span_of(""), jimage_previewed(name) };

	if (!index->has_previews || other.rest.size == 0)
		return 0;
	if (other.rest.size < name.size)
		return PREVIEW_ITSELF | (exists(index, &other) ? 0U : PREVIEW_ONLY);
	if (span_starts_with(name, "META-INF/") && !span_is(name, "META-INF/"))
		return 0;
	other.prefix = span_of(JIMAGE_PREVIEW);
	return exists(index, &other) ? PREVIEW_EXISTS : 0;
}

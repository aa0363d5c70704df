#include "link/native/module.h"

#include "base/text.h"
#include "java/jar-path.h"

void module_contents_release(const struct module_set *modules)
{
	for (size_t i = 0; i < modules->count; i++) {
		_cleanup_free_ struct module_contents *contents =
			TAKE_PTR(modules->items[i]->contents);

		if (!contents)
			continue;
		link_entries_release(&contents->resources);
		link_entries_release(&contents->files);
		module_release(&contents->described);
	}
}

static int compare_names(const void *a, const void *b)
{
	return span_compare(((const struct link_entry *)a)->name,
			    ((const struct link_entry *)b)->name);
}

static int compare_entries(const void *left, const void *right)
{
	const struct link_entry *a = left;
	const struct link_entry *b = right;
	int order = compare_names(a, b);

	if (order != 0 || a->origin != FROM_ARCHIVE || b->origin != FROM_ARCHIVE)
		return order;
	return COMPARE(a->position, b->position);
}

int link_entries_add(struct link_entries *entries, const struct link_entry *entry)
{
	struct link_entry *added = ARRAY_ADD(entries);

	if (added)
		*added = *entry;
	return added ? 0 : -ENOMEM;
}

void link_entries_release(struct link_entries *entries)
{
	free(entries->items);
}

void link_entries_sort(struct link_entries *entries)
{
	size_t kept = 0;
	size_t sorted = 1;

	while (sorted < entries->count &&
	       compare_names(&entries->items[sorted - 1], &entries->items[sorted]) < 0)
		sorted++;
	if (sorted >= entries->count)
		return;
	ARRAY_SORT(entries, compare_entries);
	for (size_t i = 0; i < entries->count; i++)
		if (i + 1 == entries->count ||
		    compare_names(&entries->items[i], &entries->items[i + 1]) != 0)
			entries->items[kept++] = entries->items[i];
	entries->count = kept;
}

struct link_entry *link_module_resource(const struct java_module *module, struct span name)
{
	return ARRAY_FIND(&module->contents->resources, &(struct link_entry){ .name = name },
			  compare_names);
}

int link_module_set_resource(struct java_module *module, const struct link_entry *resource)
{
	struct link_entry *entry = link_module_resource(module, resource->name);

	if (!entry) {
		entry = ARRAY_ADD(&module->contents->resources);
		if (!entry)
			return -ENOMEM;
		for (; entry > module->contents->resources.items &&
		       compare_names(entry - 1, resource) > 0;
		     entry--)
			entry[0] = entry[-1];
	}
	*entry = *resource;
	return 0;
}

int link_module_put(struct java_module *module, const char *name, struct buffer *bytes)
{
	struct link_entry entry = { .size = bytes->size, FROM_MEMORY, .bytes = buffer_span(bytes) };
	char *copy = strdup(name);

	if (strings_take(&module->owned, copy) < 0 || bytes->failed ||
	    (bytes->data && strings_take(&module->owned, (char *)TAKE_PTR(bytes->data)) < 0))
		return -ENOMEM;
	*bytes = (struct buffer){ 0 };
	entry.name = span_of(copy);
	return link_module_set_resource(module, &entry);
}

static int list_versioned(const struct java_module *module, struct link_entries *entries)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < module->versioned.count; i++) {
		const struct jar_entry *entry = &module->versioned.items[i];

		if (entry->name.size > 0 && !span_starts_with(entry->name, JAR_VERSIONS))
			r = link_entries_add(entries,
					     &(struct link_entry){ entry->name, entry->stored.size,
								   FROM_ARCHIVE,
								   .stored = entry->stored });
	}
	return r;
}

int link_module_list_archive(const struct java_module *module, struct link_entries *entries,
			     struct cause *cause)
{
	struct zip_walk walk = zip_walk_of(&module->jar.zip, cause);

	if (module->versioned.count > 0)
		return list_versioned(module, entries);
	for (size_t position = 0; zip_next(&walk); position = walk.position)
		walk.error = link_entries_add(
			entries,
			&(struct link_entry){ walk.entry.name, walk.entry.size, FROM_ARCHIVE,
					      .stored = walk.entry, .position = position });
	link_entries_sort(entries);
	return walk.error;
}

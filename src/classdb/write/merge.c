#include "classdb/write/merge.h"

static bool precedes(const struct merge_item *a, const struct merge_item *b)
{
	int order = strcmp(a->name, b->name);

	if (order != 0)
		return order < 0;
	if (a->entry->kind != b->entry->kind)
		return a->entry->kind < b->entry->kind;
	return a->library < b->library;
}

static void sift_down(struct merge *merge, size_t at)
{
	struct merge_item item = merge->heap[at];

	for (size_t child; (child = 2 * at + 1) < merge->count; at = child) {
		if (child + 1 < merge->count &&
		    precedes(&merge->heap[child + 1], &merge->heap[child]))
			child++;
		if (!precedes(&merge->heap[child], &item))
			break;
		merge->heap[at] = merge->heap[child];
	}
	merge->heap[at] = item;
}

int merge_start(struct merge *merge, const struct library *libraries, size_t count)
{
	*merge = (struct merge){ libraries, calloc(count + 1, sizeof(*merge->heap)), 0 };
	if (!merge->heap)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		const struct library_entry *first = libraries[i].entries.items;

		if (libraries[i].entries.count > 0)
			merge->heap[merge->count++] =
				(struct merge_item){ entry_name(&libraries[i], first), first, i };
	}
	for (size_t i = merge->count / 2; i-- > 0;)
		sift_down(merge, i);
	return 0;
}

bool merge_next(struct merge *merge, struct merge_item *item)
{
	struct merge_item *top = merge->heap;
	const struct library *library;

	if (merge->count == 0)
		return false;

	*item = *top;
	library = &merge->libraries[top->library];
	if (++top->entry < library->entries.items + library->entries.count)
		top->name = entry_name(library, top->entry);
	else
		*top = merge->heap[--merge->count];
	sift_down(merge, 0);
	return true;
}

void merge_release(struct merge *merge)
{
	free(TAKE_PTR(merge->heap));
}

#include "base/array.h"

#include <errno.h>
#include <string.h>

#include "base/buffer.h"

void *array_add(void *items_address, size_t *count, size_t *capacity, size_t item_size)
{
	char *items;

	memcpy(&items, items_address, sizeof(items));
	/* One zeroed item is kept past the end: the NULL of a list of strings. */
	if (*count + 2 > *capacity) {
		size_t larger = 2 * *capacity + 8;

		items = reallocarray(items, larger, item_size);
		if (!items)
			return NULL;
		memcpy(items_address, &items, sizeof(items));
		*capacity = larger;
	}
	return memset(items + (*count)++ * item_size, 0, 2 * item_size);
}

void array_sort(void *items, size_t count, size_t item_size, compare_fn compare)
{
	if (count > 1)
		qsort(items, count, item_size, compare);
}

size_t array_unique(void *items, size_t count, size_t item_size, compare_fn compare)
{
	uint8_t *bytes = items;
	size_t kept = count > 0;

	for (size_t i = 1; i < count; i++)
		if (compare(bytes + i * item_size, bytes + (kept - 1) * item_size) != 0)
			memmove(bytes + kept++ * item_size, bytes + i * item_size, item_size);
	return kept;
}

void *array_find(const void *key, const void *items, size_t count, size_t item_size,
		 compare_fn compare)
{
	return count > 0 ? (void *)bsearch(key, items, count, item_size, compare) : NULL;
}

int strings_take(struct strings *list, char *text)
{
	char **item = text ? ARRAY_ADD(list) : NULL;

	if (!item) {
		free(text);
		return -ENOMEM;
	}
	*item = text;
	return 0;
}

int strings_add(struct strings *list, const char *text)
{
	return strings_take(list, strdup(text));
}

int strings_add_all(struct strings *list, const struct strings *texts)
{
	for (size_t i = 0; i < texts->count; i++)
		if (strings_add(list, texts->items[i]) < 0)
			return -ENOMEM;
	return 0;
}

int strings_add_split(struct strings *list, const char *text, char separator)
{
	for (struct span rest = span_of(text); rest.size > 0;) {
		struct span part = span_split(&rest, separator);

		if (part.size > 0 && strings_take(list, span_dup(part)) < 0)
			return -ENOMEM;
	}
	return 0;
}

bool strings_contain(const struct strings *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i], text) == 0)
			return true;
	return false;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
	size_t kept = 1;

	if (list->count == 0)
		return;

	ARRAY_SORT(list, compare_strings);
	for (size_t i = 1; i < list->count; i++) {
		if (strcmp(list->items[i], list->items[kept - 1]) == 0)
			free(list->items[i]);
		else
			list->items[kept++] = list->items[i];
	}
	list->count = kept;
	list->items[kept] = NULL;
}

bool strings_search(const struct strings *list, const char *text)
{
	return ARRAY_FIND(list, &text, compare_strings);
}

void strings_release(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strings){ 0 };
}

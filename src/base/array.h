/* Growable arrays of any type, and lists of owned strings. Zeroed ones are empty. */
#pragma once

#include <stdbool.h>

#include "base/cleanup.h"

#define ARRAY(type)              \
	struct {                 \
		type *items;     \
		size_t count;    \
		size_t capacity; \
	}

/* Adds a zeroed item and evaluates to its address, or NULL. Earlier items may move. */
#define ARRAY_ADD(array)                                                         \
	((__typeof__((array)->items))array_add(&(array)->items, &(array)->count, \
					       &(array)->capacity, sizeof(*(array)->items)))

#define ARRAY_SORT(array, compare) \
	array_sort((array)->items, (array)->count, sizeof(*(array)->items), compare)

/* Of each run of items that compare equal, keeps the first. They must own nothing. */
#define ARRAY_UNIQUE(array, compare) \
	((array)->count =            \
		 array_unique((array)->items, (array)->count, sizeof(*(array)->items), compare))

/* Evaluates to the item of a sorted array that compares equal to KEY, or NULL. */
#define ARRAY_FIND(array, key, compare)                                              \
	((__typeof__((array)->items))array_find(key, (array)->items, (array)->count, \
						sizeof(*(array)->items), compare))

typedef int (*compare_fn)(const void *a, const void *b);

void *array_add(void *items_address, size_t *count, size_t *capacity, size_t item_size);
void array_sort(void *items, size_t count, size_t item_size, compare_fn compare);
size_t array_unique(void *items, size_t count, size_t item_size, compare_fn compare);
void *array_find(const void *key, const void *items, size_t count, size_t item_size,
		 compare_fn compare);

/* Once it has an item, ITEMS ends with NULL and can serve as an argv. */
struct strings {
	char **items;
	size_t count;
	size_t capacity;
};

#define _cleanup_strings_ _cleanup_(strings_release)

/* Takes TEXT over, also on failure. NULL gives -ENOMEM, so an allocating call can be passed. */
int strings_take(struct strings *list, char *text);
int strings_add(struct strings *list, const char *text);
int strings_add_all(struct strings *list, const struct strings *texts);
/* Adds the non-empty parts of TEXT. */
int strings_add_split(struct strings *list, const char *text, char separator);
bool strings_contain(const struct strings *list, const char *text);
/* Sorts in byte order and drops repeats. */
void strings_sort(struct strings *list);
/* strings_contain() for a sorted list. */
bool strings_search(const struct strings *list, const char *text);
void strings_release(struct strings *list);

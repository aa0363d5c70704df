/* Walks the sorted entries of many libraries in one order: by name, kind, library and release. */
#pragma once

#include "classdb/write/library.h"

struct merge_item {
	const char *name;
	const struct library_entry *entry;
	size_t library; /* its index */
};

struct merge {
	const struct library *libraries; /* borrowed */
	struct merge_item *heap;         /* each library's next entry */
	size_t count;
};

#define _cleanup_merge_ _cleanup_(merge_release)

int merge_start(struct merge *merge, const struct library *libraries, size_t count);
bool merge_next(struct merge *merge, struct merge_item *item);
void merge_release(struct merge *merge);

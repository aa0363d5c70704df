/* The items of a request or a reply. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/cleanup.h"
#include "launch/forward/protocol.h"

/* A zeroed one is empty. A failed allocation is remembered. */
struct items {
	char *bytes;
	size_t size;
	size_t capacity;
	bool failed;
};

/* Makes room for SIZE more bytes. */
bool items_reserve(struct items *items, size_t size);
void items_add(struct items *items, enum item_tag tag, const char *format, ...) _printf_(3, 4);
/* The text of the first whole item with TAG that follows PREVIOUS, which may be NULL; or NULL. */
char *items_next(const struct items *items, enum item_tag tag, const char *previous);
size_t items_count(const struct items *items, enum item_tag tag);

#define ITEMS_EACH(text, items, tag) \
	for (char *text = NULL; ((text) = items_next(items, tag, text));)

/* What follows the first word of TEXT. */
const char *item_rest(const char *text);

#include "launch/forward/items.h"

#include <stdarg.h>
#include <string.h>

bool items_reserve(struct items *items, size_t size)
{
	size_t capacity = 2 * (items->size + size);
	char *larger;

	if (items->failed || items->size + size <= items->capacity)
		return !items->failed;
	larger = realloc(items->bytes, capacity);
	items->failed = !larger;
	if (larger) {
		items->bytes = larger;
		items->capacity = capacity;
	}
	return larger;
}

void items_add(struct items *items, enum item_tag tag, const char *format, ...)
{
	_cleanup_free_ char *text = NULL;
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0) {
		text = NULL;
		items->failed = true;
	} else if (items_reserve(items, (size_t)length + 2)) {
		items->bytes[items->size++] = (char)tag;
		memcpy(items->bytes + items->size, text, (size_t)length + 1);
		items->size += (size_t)length + 1;
	}
}

char *items_next(const struct items *items, enum item_tag tag, const char *previous)
{
	size_t at = previous ? (size_t)(previous - items->bytes) + strlen(previous) + 1 : 0;
	const char *end;

	for (; at < items->size && (end = memchr(items->bytes + at, '\0', items->size - at));
	     at = (size_t)(end + 1 - items->bytes))
		if (items->bytes[at] == (char)tag)
			return items->bytes + at + 1;
	return NULL;
}

size_t items_count(const struct items *items, enum item_tag tag)
{
	size_t count = 0;

	ITEMS_EACH (text, items, tag)
		count++;
	return count;
}

const char *item_rest(const char *text)
{
	const char *space = strchr(text, ' ');

	return space ? space + 1 : "";
}

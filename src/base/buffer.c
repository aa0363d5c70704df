#include "base/buffer.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

struct span span_trim(struct span span)
{
	while (span.size > 0 && isspace(span.data[span.size - 1]))
		span.size--;
	while (span.size > 0 && isspace(span.data[0]))
		span = span_slice(span, 1, span.size);
	return span;
}

char *span_dup(struct span span)
{
	return strndup(span.size > 0 ? (const char *)span.data : "", span.size);
}

uint8_t *buffer_extend(struct buffer *buffer, size_t size)
{
	size_t needed = buffer->size + size + 1;

	if (size >= SIZE_MAX / 2 - buffer->size)
		buffer->failed = true;
	if (buffer->failed)
		return NULL;

	if (!buffer->data || needed > buffer->capacity) {
		size_t capacity = MAX(needed, 2 * buffer->capacity + 64);
		uint8_t *data = realloc(buffer->data, capacity);

		if (!data) {
			buffer->failed = true;
			return NULL;
		}
		buffer->data = data;
		buffer->capacity = capacity;
	}
	buffer->size += size;
	buffer->data[buffer->size] = 0;
	return buffer->data + buffer->size - size;
}

void buffer_reserve(struct buffer *buffer, size_t size)
{
	if (buffer_extend(buffer, size))
		buffer_truncate(buffer, buffer->size - size);
}

void buffer_append(struct buffer *buffer, struct span bytes)
{
	uint8_t *target = buffer_extend(buffer, bytes.size);

	if (target && bytes.size > 0)
		memcpy(target, bytes.data, bytes.size);
}

void buffer_sink(void *buffer, struct span bytes)
{
	buffer_append(buffer, bytes);
}

void buffer_append_le(struct buffer *buffer, uint64_t value, size_t width)
{
	uint8_t *target = buffer_extend(buffer, width);

	for (size_t i = 0; target && i < width; i++)
		target[i] = (uint8_t)(value >> (8 * i));
}

void buffer_append_be(struct buffer *buffer, uint64_t value, size_t width)
{
	buffer_append_le(buffer, __builtin_bswap64(value) >> (64 - 8 * width), width);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	_cleanup_free_ char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0) {
		text = NULL;
		buffer->failed = true;
	} else {
		buffer_append(buffer, span_of(text));
	}
	va_end(arguments);
}

void buffer_truncate(struct buffer *buffer, size_t size)
{
	if (size < buffer->size) {
		buffer->size = size;
		buffer->data[size] = 0;
	}
}

void buffer_release(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

int buffer_status(const struct buffer *buffer)
{
	return buffer->failed ? -ENOMEM : 0;
}

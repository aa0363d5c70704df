/* Byte strings: a borrowed span, and a growable buffer that owns its bytes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/cleanup.h"

struct span {
	const uint8_t *data;
	size_t size;
};

/* For printf's "%.*s". */
#define SPAN_ARGS(span) (int)(span).size, (const char *)(span).data

static inline struct span span_of(const char *text)
{
	return (struct span){ (const uint8_t *)text, strlen(text) };
}

/* The bytes of *NUMBER, as the key of a table. */
static inline struct span span_of_number(const uint64_t *number)
{
	return (struct span){ (const uint8_t *)number, sizeof(*number) };
}

/* The bytes from START up to END, which the caller knows to be inside. */
static inline struct span span_slice(struct span span, size_t start, size_t end)
{
	return (struct span){ span.data + start, end - start };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.size == b.size &&
	       (a.size == 0 || a.data == b.data || memcmp(a.data, b.data, a.size) == 0);
}

/* In byte order, as strcmp() gives it. */
static inline int span_compare(struct span a, struct span b)
{
	int order = a.size > 0 && b.size > 0 ? memcmp(a.data, b.data, MIN(a.size, b.size)) : 0;

	return order != 0 ? order : COMPARE(a.size, b.size);
}

static inline bool span_is(struct span span, const char *text)
{
	return span_equal(span, span_of(text));
}

static inline bool span_has_prefix(struct span span, struct span prefix)
{
	return span.size >= prefix.size && span_equal(span_slice(span, 0, prefix.size), prefix);
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
	size_t size = strlen(prefix);

	return span.size >= size && memcmp(span.data, prefix, size) == 0;
}

static inline bool span_ends_with(struct span span, const char *suffix)
{
	size_t size = strlen(suffix);

	return span.size >= size && memcmp(span.data + span.size - size, suffix, size) == 0;
}

static inline bool span_contains(struct span span, char byte)
{
	return span.size > 0 && memchr(span.data, byte, span.size);
}

static inline bool span_has(struct span span, const char *text)
{
	return span.size > 0 && memmem(span.data, span.size, text, strlen(text));
}

/* Takes from REST what precedes the first SEPARATOR, or all of it, and drops the separator. */
static inline struct span span_split(struct span *rest, char separator)
{
	const uint8_t *found = rest->size > 0 ? memchr(rest->data, separator, rest->size) : NULL;
	struct span head = { rest->data, found ? (size_t)(found - rest->data) : rest->size };

	*rest = span_slice(*rest, head.size + (found ? 1 : 0), rest->size);
	return head;
}

/* Takes the bytes at the start of *REST that are wanted. */
static inline struct span span_take_while(struct span *rest, int (*is_wanted)(int byte))
{
	struct span head = span_slice(*rest, 0, 0);

	while (head.size < rest->size && is_wanted(rest->data[head.size]))
		head.size++;
	*rest = span_slice(*rest, head.size, rest->size);
	return head;
}

struct span span_trim(struct span span);
/* A string for the caller to free, or NULL. */
char *span_dup(struct span span);

/*
 * A zeroed buffer is empty. A failed allocation is remembered and turns later appends into no-ops,
 * so one buffer_status() after a run of appends is enough. The bytes are followed by a NUL.
 */
struct buffer {
	uint8_t *data;
	size_t size;
	size_t capacity;
	bool failed;
};

#define _cleanup_buffer_ _cleanup_(buffer_release)

/* Adds SIZE uninitialised bytes and returns the first, or NULL. */
uint8_t *buffer_extend(struct buffer *buffer, size_t size);
/* Makes room for SIZE more, so that appending them moves nothing. */
void buffer_reserve(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, struct span bytes);
/* The same, as a span_sink. */
void buffer_sink(void *buffer, struct span bytes);
void buffer_append_le(struct buffer *buffer, uint64_t value, size_t width);
void buffer_append_be(struct buffer *buffer, uint64_t value, size_t width);
void buffer_printf(struct buffer *buffer, const char *format, ...) _printf_(2, 3);
void buffer_truncate(struct buffer *buffer, size_t size);
void buffer_release(struct buffer *buffer);
/* 0 or -ENOMEM. */
int buffer_status(const struct buffer *buffer);

static inline void buffer_append_byte(struct buffer *buffer, uint8_t byte)
{
	if (buffer->failed || !buffer->data || buffer->size + 1 >= buffer->capacity) {
		buffer_append(buffer, (struct span){ &byte, 1 });
		return;
	}
	buffer->data[buffer->size++] = byte;
	buffer->data[buffer->size] = 0;
}

static inline const char *buffer_text(const struct buffer *buffer)
{
	return buffer->data ? (const char *)buffer->data : "";
}

static inline struct span buffer_span(const struct buffer *buffer)
{
	return (struct span){ (const uint8_t *)buffer_text(buffer), buffer->size };
}

/* Writes at most VARINT_MAX bytes: seven bits each, the lowest first, and the top bit if more
 * follow. */
#define VARINT_MAX 10
static inline uint8_t *varint_put(uint8_t *target, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*target++ = (uint8_t)(value | 0x80);
	*target++ = (uint8_t)value;
	return target;
}

static inline void buffer_append_varint(struct buffer *buffer, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buffer_append_byte(buffer, (uint8_t)(value | 0x80));
	buffer_append_byte(buffer, (uint8_t)value);
}

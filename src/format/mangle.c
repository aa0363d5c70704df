#include "format/mangle.h"

#include <ctype.h>

#include "base/cursor.h"
#include "base/text.h"
#include "format/classfile.h"

static bool is_class_name(const struct buffer *name)
{
	return utf8_valid(buffer_span(name)) && class_name_valid(buffer_span(name), '.');
}

static uint8_t peek(struct cursor cursor, size_t distance)
{
	cursor_take(&cursor, distance);
	return cursor_u8(&cursor);
}

/* Both manglings write lower case only, and a JVM would not find any other spelling. */
static bool decode_hex(struct span digits, uint32_t *code)
{
	*code = 0;
	for (size_t i = 0; i < digits.size; i++) {
		uint8_t digit = digits.data[i];

		if (!isdigit(digit) && (digit < 'a' || digit > 'f'))
			return false;
		*code = *code << 4 | (uint32_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
	}
	return digits.size > 0 && digits.size <= 6 && *code <= 0x10ffff && *code != '.';
}

/* Copies the letters and digits that come next, and tells whether anything follows them. */
static bool take_plain(struct cursor *cursor, struct buffer *name)
{
	struct cursor ahead = *cursor;
	size_t length = 0;

	while (isalnum(cursor_u8(&ahead)))
		length++;
	buffer_append(name, cursor_take(cursor, length));
	return cursor_left(cursor) > 0;
}

bool demangle_jni(const char *symbol, struct buffer *name)
{
	struct cursor cursor;
	size_t method = 0;

	if (!starts_with(symbol, "Java_"))
		return false;

	cursor = cursor_le(span_of(symbol + strlen("Java_")));
	buffer_truncate(name, 0);
	while (take_plain(&cursor, name)) {
		uint8_t byte = cursor_u8(&cursor);
		uint8_t next = peek(cursor, 0);
		uint32_t code;

		if (byte != '_' || next == '2' || next == '3') {
			return false;
		} else if (next == '1') {
			cursor_take(&cursor, 1);
			buffer_append_byte(name, '_');
		} else if (next == '0') {
			if (!decode_hex(cursor_take(&cursor, 5), &code))
				return false;
			utf8_append(name, code);
		} else if (next == '_' && peek(cursor, 1) != '0' && peek(cursor, 1) != '1') {
			break; /* a signature; "__0" and "__1" are a separator and an escape */
		} else {
			buffer_append_byte(name, '.');
			method = name->size;
		}
	}
	if (method == 0 || method == name->size)
		return false;

	buffer_truncate(name, method - 1);
	return is_class_name(name);
}

/* TEXT is in the JVM's UTF-8, where each sequence is one UTF-16 unit. */
static void append_escaped(struct buffer *symbol, struct span text)
{
	static const char specials[] = "_;[";

	for (struct cursor cursor = cursor_le(text); cursor_left(&cursor) > 0;) {
		uint32_t unit = cursor_u8(&cursor);
		const char *special = unit < 0x80 ? strchr(specials, (int)unit) : NULL;

		if (unit >= 0x80) {
			unit &= unit >= 0xe0 ? 0x0f : 0x1f;
			while ((peek(cursor, 0) & 0xc0) == 0x80)
				unit = unit << 6 | (cursor_u8(&cursor) & 0x3fU);
		}
		if (unit < 0x80 && (isalnum((int)unit) || unit == '/'))
			buffer_append_byte(symbol, unit == '/' ? '_' : (uint8_t)unit);
		else if (special)
			buffer_printf(symbol, "_%d", (int)(special - specials) + 1);
		else
			buffer_printf(symbol, "_0%04x", unit);
	}
}

void mangle_jni(struct buffer *symbol, const char *class, const char *method,
		const char *descriptor)
{
	buffer_printf(symbol, "Java_");
	append_escaped(symbol, span_slice(span_of(class), 1, strlen(class) - 1));
	buffer_append_byte(symbol, '_');
	append_escaped(symbol, span_of(method));
	if (descriptor) {
		buffer_printf(symbol, "__");
		append_escaped(symbol,
			       span_slice(span_of(descriptor), 1, strcspn(descriptor, ")")));
	}
}

/* Only the words that Java allows in a name: its own keywords never get this far. */
static bool is_cxx_keyword(struct span word)
{
	static const char keywords[] =
		"_Complex __alignof __alignof__ __asm __asm__ __attribute __attribute__ "
		"__builtin_va_arg __complex __complex__ __const __const__ __extension__ __imag "
		"__imag__ __inline __inline__ __label__ __null __real __real__ __restrict "
		"__restrict__ __signed __signed__ __typeof __typeof__ __volatile __volatile__ and "
		"and_eq asm auto bitand bitor bool compl const_cast delete dynamic_cast enum explicit "
		"export extern friend inline mutable namespace not not_eq operator or or_eq register "
		"reinterpret_cast signed sizeof static_cast struct template typedef typeid typename "
		"typeof union unsigned using virtual wchar_t xor xor_eq";

	for (struct span rest = span_of(keywords); rest.size > 0;)
		if (span_equal(span_split(&rest, ' '), word))
			return true;
	return false;
}

static bool decode_gcj_part(struct span part, struct buffer *name)
{
	struct span word = part;

	while (span_ends_with(word, "$"))
		word.size--;
	if (word.size < part.size && is_cxx_keyword(word))
		part.size--;

	while (part.size > 0) {
		struct span digits;
		uint32_t code;

		if (!span_starts_with(part, "__U")) {
			buffer_append_byte(name, part.data[0]);
			part = span_slice(part, 1, part.size);
			continue;
		}
		part = span_slice(part, strlen("__U"), part.size);
		if (!span_contains(part, '_'))
			return false;
		digits = span_split(&part, '_');
		if (digits.size == 0)
			buffer_append(name, span_of("__U"));
		else if (decode_hex(digits, &code))
			utf8_append(name, code);
		else
			return false;
	}
	return true;
}

bool demangle_gcj(const char *symbol, struct buffer *name)
{
	struct cursor cursor;

	if (!starts_with(symbol, "_ZN") || !ends_with(symbol, "6class$E"))
		return false;

	cursor = cursor_le(
		span_slice(span_of(symbol), strlen("_ZN"), strlen(symbol) - strlen("6class$E")));
	buffer_truncate(name, 0);
	while (cursor_left(&cursor) > 0) {
		size_t length = 0;
		struct span part;

		while (isdigit(peek(cursor, 0)) && length <= UINT16_MAX)
			length = 10 * length + (size_t)(cursor_u8(&cursor) - '0');
		part = cursor_take(&cursor, length);
		if (name->size > 0)
			buffer_append_byte(name, '.');
		if (part.size == 0 || !decode_gcj_part(part, name))
			return false;
	}
	return is_class_name(name);
}

bool demangle_aot(const char *symbol, struct buffer *name)
{
	struct span inner;

	if (symbol[0] != 'L' || !ends_with(symbol, ";"))
		return false;

	inner = span_slice(span_of(symbol), 1, strlen(symbol) - 1);
	buffer_truncate(name, 0);
	class_name_append(name, inner);
	return class_name_valid(inner, '/') && is_class_name(name);
}

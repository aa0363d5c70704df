#include "format/classfile.h"

#include <ctype.h>

#include "base/text.h"

size_t pool_constant_size(uint8_t tag)
{
	static const uint8_t sizes[] = {
		[3] = 4,  [4] = 4,  [5] = 8,  [6] = 8,  [7] = 2,  [8] = 2,  [9] = 4,  [10] = 4,
		[11] = 4, [12] = 4, [15] = 3, [16] = 2, [17] = 4, [18] = 4, [19] = 2, [20] = 2,
	};

	return tag < ARRAY_SIZE(sizes) ? sizes[tag] : 0;
}

void pool_append_text(struct buffer *pool, struct span text)
{
	buffer_append_byte(pool, POOL_UTF8);
	buffer_append_be(pool, text.size, 2);
	buffer_append(pool, text);
}

int classfile_corrupt(struct cause *cause)
{
	return cause_set(cause, -EBADMSG, "the class file is truncated or corrupt");
}

int classfile_open(struct classfile *class, struct span bytes, struct cause *cause)
{
	struct cursor cursor = cursor_be(bytes);

	if (cursor_u32(&cursor) != CLASS_MAGIC || bytes.size > CLASS_MAX_SIZE)
		return cause_set(cause, -EBADMSG, "not a class file");

	cursor_take(&cursor, 4); /* version */
	class->bytes = bytes;
	class->pool_count = cursor_u16(&cursor);
	class->pool = calloc(class->pool_count + 1U, sizeof(*class->pool));
	if (!class->pool)
		return -ENOMEM;

	for (size_t i = 1; i < class->pool_count; i++) {
		uint8_t tag;

		class->pool[i] = (uint32_t)cursor.position;
		tag = cursor_u8(&cursor);
		if (tag != POOL_UTF8 && pool_constant_size(tag) == 0)
			return classfile_corrupt(cause);
		cursor_take(&cursor,
			    tag == POOL_UTF8 ? cursor_u16(&cursor) : pool_constant_size(tag));
		if (tag == POOL_LONG || tag == POOL_DOUBLE)
			i++;
	}
	class->body = cursor.position;
	return cursor.overrun ? classfile_corrupt(cause) : 0;
}

void classfile_close(struct classfile *class)
{
	free(TAKE_PTR(class->pool));
}

unsigned classfile_java_release(const struct classfile *class)
{
	struct cursor cursor = cursor_be(class->bytes);
	unsigned major;

	cursor_seek(&cursor, POOL_COUNT_OFFSET - 2);
	major = cursor_u16(&cursor);
	return MAX(major, CLASS_VERSION_OF_RELEASE_0) - CLASS_VERSION_OF_RELEASE_0;
}

struct member_ref classfile_member(const struct classfile *class, uint16_t index)
{
	uint8_t tag = classfile_tag(class, index);
	struct cursor cursor = classfile_constant(class, index, tag);
	struct member_ref member = { span_of(""), span_of(""), span_of("") };
	uint16_t owner = cursor_u16(&cursor);

	if (tag >= POOL_FIELD && tag <= POOL_INTERFACE_METHOD)
		member.owner = classfile_named(class, owner, POOL_CLASS);
	else if (tag != POOL_DYNAMIC && tag != POOL_INVOKE_DYNAMIC)
		return member;
	cursor = classfile_constant(class, cursor_u16(&cursor), POOL_NAME_AND_TYPE);
	member.name = classfile_text(class, cursor_u16(&cursor));
	member.descriptor = classfile_text(class, cursor_u16(&cursor));
	return member;
}

int classfile_name(const struct classfile *class, struct buffer *name, struct cause *cause)
{
	struct cursor cursor = cursor_be(class->bytes);

	cursor_seek(&cursor, class->body + 2); /* past the access flags */
	cursor = cursor_be(classfile_named(class, cursor_u16(&cursor), POOL_CLASS));
	if (!class_name_valid(cursor.bytes, '/'))
		return classfile_corrupt(cause);

	buffer_truncate(name, 0);
	while (cursor_left(&cursor) > 0) {
		uint8_t byte = cursor_u8(&cursor);

		/* Class files write a character past U+FFFF as two surrogates. */
		if (byte == 0xed) {
			uint16_t rest = cursor_u16(&cursor);

			utf8_append(name, 0xd000U | (rest & 0x3f00U) >> 2 | (rest & 0x3fU));
		} else {
			buffer_append_byte(name, byte == '/' ? '.' : byte);
		}
	}
	return buffer_status(name);
}

/* Indexing spends its time in the next two, so they take sixteen bytes at a time. */
typedef uint8_t chunk __attribute__((vector_size(16)));

static chunk chunk_at(const uint8_t *bytes)
{
	chunk loaded;

	memcpy(&loaded, bytes, sizeof(loaded));
	return loaded;
}

/* A backslash is legal, but in a jar it is a Windows path, from which no class loads. */
#define IS_MISPLACED(byte, before, separator)                                   \
	(((byte) == 0) | ((byte) == ';') | ((byte) == '[') | ((byte) == '\\') | \
	 ((byte) == (uint8_t)('.' + '/' - (separator))) |                       \
	 (((byte) == (separator)) & ((before) == (separator))))

bool text_names_class(struct span text)
{
	size_t simple = 0;

	for (size_t i = 0; i < text.size; i++) {
		if (text.data[i] == '.')
			simple = i + 1;
		else if (!isalnum(text.data[i]) && text.data[i] != '_' && text.data[i] != '$')
			return false;
	}
	return simple > 0 && simple < text.size && islower(text.data[0]) &&
	       isupper(text.data[simple]) && class_name_valid(text, '.');
}

bool class_name_valid(struct span name, char separator)
{
	const uint8_t mark = (uint8_t)separator;
	bool bad = name.size == 0 || name.data[name.size - 1] == mark ||
		   IS_MISPLACED(name.data[0], mark, mark);
	uint64_t words[sizeof(chunk) / sizeof(uint64_t)];
	chunk found = { 0 };

	for (size_t i = 1; name.size <= sizeof(chunk) && i < name.size; i++)
		bad |= IS_MISPLACED(name.data[i], name.data[i - 1], mark);
	/* The last chunk overlaps the one before it. */
	for (size_t i = 1; name.size > sizeof(chunk) && i < name.size; i += sizeof(chunk)) {
		const uint8_t *at = name.data + MIN(i, name.size - sizeof(chunk));
		chunk bytes = chunk_at(at);

		found |= (chunk)IS_MISPLACED(bytes, chunk_at(at - 1), mark);
	}
	memcpy(words, &found, sizeof(words));
	return !bad && (words[0] | words[1]) == 0;
}

void class_name_append(struct buffer *out, struct span name)
{
	uint8_t *target = buffer_extend(out, name.size);

	for (size_t i = 0; target && name.size < sizeof(chunk) && i < name.size; i++)
		target[i] = name.data[i] == '/' ? '.' : name.data[i];
	for (size_t i = 0; target && name.size >= sizeof(chunk) && i < name.size;
	     i += sizeof(chunk)) {
		size_t at = MIN(i, name.size - sizeof(chunk));
		chunk bytes = chunk_at(name.data + at);

		bytes -= (chunk)(bytes == '/') & ('/' - '.');
		memcpy(target + at, &bytes, sizeof(bytes));
	}
}

struct span class_package(struct span name)
{
	const uint8_t *slash = name.size > 0 ? memrchr(name.data, '/', name.size) : NULL;

	return span_slice(name, 0, slash ? (size_t)(slash - name.data) : 0);
}

char *class_name_text(struct span name)
{
	_cleanup_buffer_ struct buffer plain = { 0 };
	_cleanup_buffer_ struct buffer dotted = { 0 };

	utf8_append_modified(&plain, name);
	class_name_append(&dotted, buffer_span(&plain));
	return plain.failed || dotted.failed ? NULL : (char *)TAKE_PTR(dotted.data);
}

char *class_name_internal(struct span text)
{
	_cleanup_buffer_ struct buffer name = { 0 };

	utf8_append_as_modified(&name, text);
	return name.failed ? NULL : text_replace(strdup(buffer_text(&name)), '.', '/');
}

static int add_parent(const struct classfile *class, struct cursor *body, struct strings *names)
{
	struct span name = classfile_named(class, cursor_u16(body), POOL_CLASS);

	return name.size > 0 ? strings_take(names, span_dup(name)) : -EBADMSG;
}

int classfile_parents(const struct classfile *class, struct strings *names)
{
	struct cursor body = cursor_be(class->bytes);
	int r;

	/* Past its flags and its own name. */
	cursor_seek(&body, class->body + 2 * sizeof(uint16_t));
	r = add_parent(class, &body, names);
	for (uint16_t left = cursor_u16(&body); r >= 0 && left > 0; left--)
		r = add_parent(class, &body, names);
	return r;
}

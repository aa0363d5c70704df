/* Class files and class names. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/cursor.h"

#define CLASS_MAGIC 0xcafebabe

enum {
	CLASS_MAX_SIZE = 64 << 20,
	POOL_COUNT_OFFSET = 8, /* after the magic and the version */
	CLASS_VERSION_OF_RELEASE_0 = 44,
};

enum pool_tag {
	POOL_UTF8 = 1,
	POOL_LONG = 5,
	POOL_DOUBLE = 6,
	POOL_CLASS = 7,
	POOL_STRING = 8,
	POOL_FIELD = 9,
	POOL_METHOD = 10,
	POOL_INTERFACE_METHOD = 11,
	POOL_NAME_AND_TYPE = 12,
	POOL_METHOD_HANDLE = 15,
	POOL_METHOD_TYPE = 16,
	POOL_DYNAMIC = 17,
	POOL_INVOKE_DYNAMIC = 18,
	POOL_MODULE = 19,
	POOL_PACKAGE = 20,
};

/* It borrows the bytes that it was opened on. */
struct classfile {
	struct span bytes;
	uint32_t *pool; /* each constant's offset, or 0 for an unused index */
	uint16_t pool_count;
	size_t body; /* the offset of what follows the pool */
};

#define _cleanup_classfile_ _cleanup_(classfile_close)

int classfile_open(struct classfile *class, struct span bytes, struct cause *cause);
void classfile_close(struct classfile *class);

/* The first release of Java that can load it. */
unsigned classfile_java_release(const struct classfile *class);

/* It is 0 if there is no such constant. */
static inline uint8_t classfile_tag(const struct classfile *class, uint16_t index)
{
	return index<class->pool_count &&class->pool[index]> 0
		       ? class->bytes.data[class->pool[index]]
		       : 0;
}

/* A cursor just past the constant's tag, or one that has overrun if there is no such constant. */
static inline struct cursor classfile_constant(const struct classfile *class, uint16_t index,
					       enum pool_tag tag)
{
	bool exists = tag != 0 && classfile_tag(class, index) == tag;

	return (struct cursor){ class->bytes, exists ? class->pool[index] + 1 : class->bytes.size,
				.big_endian = true, .overrun = !exists };
}

/* Whether that constant is a field or a method. */
static inline bool classfile_is_member(const struct classfile *class, uint16_t index)
{
	uint8_t tag = classfile_tag(class, index);

	return tag >= POOL_FIELD && tag <= POOL_INTERFACE_METHOD;
}

/* The bytes of a POOL_UTF8 constant, or nothing. */
static inline struct span classfile_text(const struct classfile *class, uint16_t index)
{
	struct cursor cursor = classfile_constant(class, index, POOL_UTF8);

	return cursor_take(&cursor, cursor_u16(&cursor));
}

/* The text that a constant of that TAG stands for, such as the name of a class; or nothing. */
static inline struct span classfile_named(const struct classfile *class, uint16_t index,
					  enum pool_tag tag)
{
	struct cursor cursor = classfile_constant(class, index, tag);

	return classfile_text(class, cursor_u16(&cursor));
}

/* A field or a method, as a constant names it. A dynamic constant has no owner. */
struct member_ref {
	struct span owner;
	struct span name;
	struct span descriptor;
};

/* Its name is empty if the constant is of another kind. */
struct member_ref classfile_member(const struct classfile *class, uint16_t index);
/* Says that the class file is corrupt, and returns -EBADMSG. */
int classfile_corrupt(struct cause *cause);

/* Puts the class's own name in NAME, as a.b.C in UTF-8. */
int classfile_name(const struct classfile *class, struct buffer *name, struct cause *cause);

/* Adds the names of its superclass and then of its interfaces, as a/b/C. */
int classfile_parents(const struct classfile *class, struct strings *names);

/* How many bytes follow the tag of a constant other than POOL_UTF8, or 0 for an unknown tag. */
size_t pool_constant_size(uint8_t tag);
/* Appends a POOL_UTF8 constant. TEXT has at most 65,535 bytes. */
void pool_append_text(struct buffer *pool, struct span text);

/* Whether NAME, with SEPARATOR ('.' or '/') between its parts, can name a class. */
bool class_name_valid(struct span name, char separator);
/* Whether a string constant looks like the name of a class in a package, as a.b.Name does. */
bool text_names_class(struct span text);
/* Whether a/b/C is in a package that only the JDK may define. */
static inline bool class_is_reserved(struct span name)
{
	return span_starts_with(name, "java/");
}

/* What precedes the last slash of a/b/C. */
struct span class_package(struct span name);
/* Turns a/b/C, as a class file has it, into a.b.C in UTF-8, for the caller to free. */
char *class_name_text(struct span name);
/* The other way. */
char *class_name_internal(struct span text);
/* Appends NAME with its slashes turned into dots. */
void class_name_append(struct buffer *out, struct span name);

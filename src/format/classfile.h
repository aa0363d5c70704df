/* Class files and class names. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/cursor.h"

enum {
	CLASS_MAX_SIZE = 64 << 20
};

enum pool_tag {
	POOL_UTF8 = 1,
	POOL_LONG = 5,
	POOL_DOUBLE = 6,
	POOL_CLASS = 7,
	POOL_FIELD = 9,
	POOL_METHOD = 10,
	POOL_NAME_AND_TYPE = 12,
	POOL_MODULE = 19,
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

/* The bytes of a POOL_UTF8 constant, or nothing. */
struct span classfile_text(const struct classfile *class, uint16_t index);
/* The name that a class or module constant stands for, or nothing. */
struct span classfile_named(const struct classfile *class, uint16_t index, enum pool_tag tag);

/* Puts the class's own name in NAME, as a.b.C in UTF-8. */
int classfile_name(const struct classfile *class, struct buffer *name, struct cause *cause);

/* Adds the names of its superclass and then of its interfaces, as a/b/C. */
int classfile_parents(const struct classfile *class, struct strings *names);

/* How many bytes follow the tag of a constant other than POOL_UTF8, or 0 for an unknown tag. */
size_t pool_constant_size(uint8_t tag);

/* Whether NAME, with SEPARATOR ('.' or '/') between its parts, can name a class. */
bool class_name_valid(struct span name, char separator);
/* Appends NAME with its slashes turned into dots. */
void class_name_append(struct buffer *out, struct span name);

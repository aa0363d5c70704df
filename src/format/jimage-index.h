/* The locations and strings of a new lib/modules. A failed allocation is remembered. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/table.h"

enum {
	NUMBER_WIDTH = 4
};

/* The names are in the JVM's own UTF-8, and NAME is a relative path with no empty part. */
struct jimage_item {
	struct span module;
	struct span name;
};

struct jimage_location {
	size_t offset; /* among the locations */
	size_t name_end;
};

struct jimage_index {
	const struct jimage_item *items; /* sorted by module and then by name */
	size_t count;
	bool big_endian;
	bool marks_previews; /* it is of version 1.1 */
	bool has_previews;   /* and there is one to mark */
	struct buffer strings;
	struct table shared_strings;
	struct buffer attributes;
	struct buffer names;
	ARRAY(struct jimage_location) locations; /* the items come first */
	struct buffer directories;
	bool failed;
};

void jimage_append_word(struct buffer *out, bool big_endian, uint64_t value);
/* Appends /MODULE/NAME, or /MODULE. */
void jimage_append_name(struct buffer *names, struct span module, struct span name);

/* The offset of a string that is likely to come again. */
size_t jimage_index_share(struct jimage_index *index, struct span text);
/* Returns where its offset and two sizes are. They are left zero, in NUMBER_WIDTH bytes each. */
size_t jimage_index_add_resource(struct jimage_index *index, const struct jimage_item *item,
				 unsigned marks);
/* Adds /TOP/PATH, whose content is the directories' bytes from START on. Returns its location. */
size_t jimage_index_add_directory(struct jimage_index *index, const char *top, struct span path,
				  size_t start, unsigned marks);
void jimage_index_release(struct jimage_index *index);

/*
 * Makes the head of a lib/modules: its index, and the directories of the jrt file system. The
 * head's size does not depend on the resources' sizes, so they can be written first, from there on.
 */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "format/deflate.h"
#include "format/jimage-index.h"

enum {
	/* HotSpot looks up no longer name. It counts the module's, and two slashes. */
	JIMAGE_MAX_NAME = 4095
};

/* Set the first two, and leave the rest zero. */
struct jimage_writer {
	bool big_endian;
	bool marks_previews; /* version 1.1, which the JVM must be one that reads */
	struct buffer head;
	size_t index_size;
	uint32_t codec;  /* the offset of its name among the strings */
	size_t *numbers; /* for each item: where the head has its offset and sizes */
};

#define _cleanup_jimage_writer_ _cleanup_(jimage_writer_release)

/* ITEMS are sorted by module and then by name, with none twice. */
int jimage_writer_start(struct jimage_writer *writer, const struct jimage_item *items, size_t count,
			struct cause *cause);
/* Appends CONTENT to OUT as a compressed resource. Threads may share the writer. */
int jimage_writer_compress(const struct jimage_writer *writer, struct compressor *compressor,
			   struct span content, struct buffer *out);
/*
 * Notes where in the file an item is. STORED_SIZE is 0 unless it is compressed. It gives -EFBIG
 * past 4 GB. Threads may share the writer.
 */
int jimage_writer_place(const struct jimage_writer *writer, size_t item, uint64_t offset,
			size_t stored_size, size_t size);
void jimage_writer_release(struct jimage_writer *writer);

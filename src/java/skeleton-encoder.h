/* Encodes the classes of one skeleton. */
#pragma once

#include "base/table.h"
#include "java/class-data.h"

/* Distinct byte strings, numbered in the order in which they came. A zeroed one is empty. */
struct dictionary {
	struct buffer bytes;
	ARRAY(struct dictionary_item) items;
	uint32_t *slots; /* a hash table of those, counted from 1 */
	size_t slot_count;
};

struct dictionary_item {
	uint64_t hash;
	uint32_t start, size;
	uint32_t class; /* the last one that has listed it, counted from 1 */
	bool is_named;  /* by some class, at run time */
};

/* It remembers an allocation that has failed. A zeroed one is empty. */
struct class_encoder {
	struct dictionary strings;
	size_t implied_count; /* of the strings, which the listing has already */
	struct dictionary uses;
	struct dictionary members;
	struct buffer use_table;
	uint32_t highest_in_table;
	struct buffer streams[STREAM_COUNT];
	struct buffer sizes[STREAM_COUNT];
	/* The class that is being encoded. */
	uint32_t class;
	struct buffer *stream;
	uint32_t highest;
	enum name_role role;
	const struct class_body *body;
	struct class_uses class_uses;
	bool failed;
};

/* Adds the name of the next entry. All must be added before the first class is. */
void class_encoder_add_entry(struct class_encoder *encoder, struct span name);
/* Adds the class file BYTES of the entry NAME, unless it is damaged. */
int class_encoder_add(struct class_encoder *encoder, struct span name, struct span bytes,
		      struct cause *cause);
/* Notes that the jar names a class outside its code, as a service's file does. */
void class_encoder_mention(struct class_encoder *encoder, struct span name);
/* Roughly the memory that it holds. */
size_t class_encoder_size(const struct class_encoder *encoder);
/* Appends the section of classes, not yet compressed, and the names of the summary. */
int class_encoder_finish(const struct class_encoder *encoder, struct buffer *classes,
			 struct buffer *names);
void class_encoder_release(struct class_encoder *encoder);

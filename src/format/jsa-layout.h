/* Where each release keeps the fields that jsa.c reads and jsa-rewrite.c writes. */
#pragma once

#include "base/cursor.h"

enum {
	JSA_HEADER_CRC = 4,
	JSA_FORMAT = 8,
	JSA_VM_SIZE = 256,
};

/* A little-endian number in a structure. A width of 0 means that the release lacks it. */
struct jsa_field {
	uint16_t offset;
	uint8_t width;
};

/* All are for 64-bit, little-endian VMs. */
struct jsa_layout {
	unsigned feature;
	uint32_t format;
	uint16_t static_size; /* of the header */
	uint16_t dynamic_size;
	uint16_t crc_start;
	uint16_t vm;
	struct jsa_field header_size;
	struct jsa_field alignment;
	struct jsa_field base_address; /* lacking where regions have absolute addresses */
	struct jsa_field core_size;    /* of the regions that are mapped as one block */
	struct jsa_field aot_linked;

	struct {
		uint16_t start;
		uint16_t stride;
		uint16_t count;
		struct jsa_field crc, offset, address, used;
	} region;

	struct {
		uint16_t crcs;
		struct jsa_field name_offset; /* lacking where the name follows the header */
		struct jsa_field name_size;
		struct jsa_field is_default;
	} base;

	struct {
		struct jsa_field address;
		uint8_t address_shift; /* it is stored without this many low bits */
		/* The address is that of a structure which starts with a pointer to the table. */
		bool indirect;
		/* With a count in the header, the table holds records, and otherwise pointers. */
		struct jsa_field count;
		/* The next three are in that structure if there is one, or else in the header. */
		struct jsa_field first_module;
		struct jsa_field prefix_size;
		/* Of the class path and other names that follow the header as text. */
		struct jsa_field text_size;
	} table;

	struct {
		uint16_t size;
		struct jsa_field type, from_manifest, check_mtime, mtime, file_size;
		/* Either a pointer to the name, or the sizes of the two strings that follow. */
		struct jsa_field name_pointer, name_size, manifest_size;
		/* It has HotSpot ask the class loader, which opens the jar by its path.
		 */
		struct jsa_field multi_release;
		int missing_type; /* or -1 */
	} record;
};

/* The kinds of name in the text after the header. */
enum {
	JSA_TEXT_CLASS_PATH = 2,
	JSA_TEXT_MISSING_FILE = 3,
};

/* Releases may share a format. This gives the next after AFTER, or with NULL the first; or NULL. */
const struct jsa_layout *jsa_layout_find(uint32_t format, const struct jsa_layout *after);
/* Of those from 21 on, the last that is not newer than FEATURE, or else the first. */
const struct jsa_layout *jsa_layout_nearest(unsigned feature);

/*
 * Since 21, releases and updates move the header's fields but keep the rest as the nearest has it.
 * This finds the fields in FILE, as far as the header tells. For the path table it makes the guess
 * number ATTEMPT, which the caller must try. False if there is no such guess.
 */
bool jsa_layout_guess(struct span file, unsigned attempt, struct jsa_layout *layout);

/* Reads FIELD of the structure at START. One that the release lacks reads as 0. */
static inline uint64_t jsa_get(struct cursor *file, uint64_t start, struct jsa_field field)
{
	cursor_seek(file, start);
	cursor_take(file, field.offset);
	return cursor_uint(file, field.width);
}

/*
 * What the reader and the writer of lib/modules share.
 *
 * The file is a header, two tables that together are a perfect hash of the names, the locations,
 * the strings, and the data. A location is a run of attributes, each a byte with its kind and width
 * and then a big-endian number. All other numbers are in the byte order of the JDK.
 */
#pragma once

#include "base/buffer.h"

#define IMAGE_MAGIC 0xcafedadaU
#define COMPRESSED_MAGIC 0xcafefafaU
#define ZIP_CODEC "zip"
#define MODULES_TOP "modules"
#define PACKAGES_TOP "packages"

enum {
	FIRST_VERSION = 1 << 16,
	PREVIEW_VERSION = FIRST_VERSION + 1, /* it marks the resources of --enable-preview */
	HEADER_SIZE = 28,
	HASH_FACTOR = 0x01000193,
};

/* The first four are offsets of strings, which make the name /MODULE/PARENT/BASE.EXTENSION. */
enum attribute {
	ATTRIBUTE_END,
	ATTRIBUTE_MODULE,
	ATTRIBUTE_PARENT,
	ATTRIBUTE_BASE,
	ATTRIBUTE_EXTENSION,
	ATTRIBUTE_OFFSET,
	ATTRIBUTE_STORED_SIZE,
	ATTRIBUTE_SIZE,
	ATTRIBUTE_PREVIEW,
	ATTRIBUTE_COUNT,
};

static inline uint32_t hash_name(struct span name, uint32_t seed)
{
	for (size_t i = 0; i < name.size; i++)
		seed = (seed * HASH_FACTOR) ^ name.data[i];
	return seed & INT32_MAX;
}

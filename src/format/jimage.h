/* Reads lib/modules, in either byte order and with any of jlink's compressions. */
#pragma once

#include "base/context.h"
#include "base/file.h"

enum {
	JIMAGE_MAX_RESOURCE = 1 << 30,
	JIMAGE_MAX_NAMES = 128 << 20, /* all names together: some two million resources */
};

struct jimage_resource {
	const char *module;
	const char *name; /* within the module: java/lang/Object.class */
	struct span stored;
	size_t size;
	bool compressed;
};

/* Its resources are sorted by name. */
struct jimage_module {
	const char *name;
	const struct jimage_resource *items;
	size_t count;
};

enum jimage_listing {
	JIMAGE_ALL,
	JIMAGE_NO_PACKAGES, /* only what is in no package, which is far quicker */
};

/* It borrows the bytes that it was opened on. Threads may share it. */
struct jimage {
	enum jimage_listing listing;
	bool big_endian;
	bool marks_previews; /* it is of version 1.1 */
	struct span strings;
	struct buffer names;
	ARRAY(struct jimage_resource) resources;
	ARRAY(struct jimage_module) modules; /* sorted by name */
};

#define _cleanup_jimage_ _cleanup_(jimage_close)

/* Gives -EPROTONOSUPPORT for an image of a version that we do not know. */
int jimage_check_version(struct span bytes, struct cause *cause);
/* Of the header and the tables, which have every resource's name, place and size. */
uint64_t jimage_index_size(struct span bytes);
int jimage_open(struct jimage *image, struct span bytes, enum jimage_listing listing,
		struct cause *cause);
/* Lists at most one resource, which is NAME if the image has that: "/java.base/a/B.class". */
int jimage_open_one(struct jimage *image, struct span bytes, const char *name, struct cause *cause);
void jimage_close(struct jimage *image);

/* These return NULL for what is not there. MODULE may be NULL. */
const struct jimage_module *jimage_module(const struct jimage *image, const char *name);
const struct jimage_module *jimage_module_named(const struct jimage *image, struct span name);
const struct jimage_resource *jimage_find(const struct jimage_module *module, const char *name);

/* CONTENT points into the image, or for a compressed resource into SCRATCH. */
int jimage_read(const struct jimage *image, const struct jimage_resource *resource,
		struct buffer *scratch, struct span *content, struct cause *cause);

/* jmod files: four bytes of magic, then a zip. The writer gives the bytes that the JDK's does. */
#pragma once

#include "format/zip.h"

#define JMOD_CLASSES "classes/"
#define JMOD_MODULE_INFO JMOD_CLASSES "module-info.class"

/* It must not move while it is open. */
struct jmod {
	struct file file;
	struct zip zip;
};

#define JMOD_CLOSED ((struct jmod){ .file = FILE_CLOSED })
#define _cleanup_jmod_ _cleanup_(jmod_close)

int jmod_open(struct jmod *jmod, const char *path, struct cause *cause);
void jmod_close(struct jmod *jmod);

/* Whether NAME is a relative path that stays inside its directory. */
bool jmod_name_valid(struct span name);

/* Set WRITE and DATA, and leave the rest zero. */
struct jmod_writer {
	void (*write)(void *data, struct span bytes);
	void *data;
	uint64_t offset;
	size_t count;
	struct buffer header;
	struct buffer directory;
};

#define _cleanup_jmod_writer_ _cleanup_(jmod_writer_release)

/* STORED is the content as ENTRY's method encodes it. The entry's offset is not used. */
void jmod_write_entry(struct jmod_writer *writer, const struct zip_entry *entry,
		      struct span stored);
/* Gives -EFBIG for a file of 4 GB or more. */
int jmod_write_end(struct jmod_writer *writer);
void jmod_writer_release(struct jmod_writer *writer);

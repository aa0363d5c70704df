/* Reads the content of a module's resource or file. What fails is logged. */
#pragma once

#include "jmods/module/content.h"
#include "link/native/link-jdk.h"
#include "link/native/module.h"

/* Set JDK, and leave the rest zero. It serves for one entry after another, and must not move. */
struct entry_reader {
	const struct link_jdk *jdk;
	struct pieces pieces;
	const char *origin; /* the file to name if reading the pieces fails */
	bool left_out;      /* there is none, and there has been a warning */

	struct content content;
	struct jmod jmod;
	struct mapping file;
	struct buffer bytes;
};

#define _cleanup_entry_reader_ _cleanup_(entry_reader_release)

int entry_read(struct entry_reader *reader, const struct java_module *module,
	       const struct link_entry *entry);
/* The same, for all of it at once. BYTES lasts until the next entry is read. */
int entry_read_whole(struct entry_reader *reader, const struct java_module *module,
		     const struct link_entry *entry, struct span *bytes);
void entry_reader_release(struct entry_reader *reader);

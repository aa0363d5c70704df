/* The content of an entry, read from wherever its source keeps it. */
#pragma once

#include "format/jmod.h"
#include "jmods/source/source.h"

/* A zeroed one is ready, and serves for one entry after another. It must not move. */
struct content {
	struct pieces pieces;
	const char *origin; /* the file to name if reading the pieces fails */
	bool left_out;      /* there is none, and there has been a warning */
	bool substitute;    /* it may not be what the jmod had */

	const struct source *source;
	const struct entry *entry;
	struct base base;
	struct buffer decoded;
	struct jmod jmod;
};

#define _cleanup_content_ _cleanup_(content_release)

/* Gives -ESTALE as source_describe() does. */
int content_read(struct content *content, const struct source *source, const struct entry *entry);
/* As pieces_each(), but it logs. */
int content_each(const struct content *content, span_sink *take, void *data);
void content_release(struct content *content);

/* Reads every entry of every module, and names all that is amiss. */
int content_verify_all(const struct source *source);

/*
 * A layout is the order of a jmod's entries, with their times and deflate settings. It names a
 * class by its place in the image, so the usual sorted jmod takes a few bytes. jmod_resources(5)
 * has the encoding.
 */
#pragma once

#include "base/cursor.h"
#include "format/deflate.h"

struct layout_item {
	size_t index; /* among the module's resources, for an entry that is in the image */
	uint32_t time;
	struct deflate_settings settings;
	bool in_image; /* otherwise it is the module's next row in the record */
};

/* What the items so far have left in force. */
struct layout_state {
	size_t next_index;
	uint32_t time;
	struct deflate_settings settings;
};

#define LAYOUT_START ((struct layout_state){ .settings = DEFLATE_USUAL })

void layout_append(struct layout_state *state, struct buffer *out, const struct layout_item *item);
/* False at the end, and for damage, which overruns the cursor. The caller checks the index. */
bool layout_next(struct layout_state *state, struct cursor *cursor, struct layout_item *item);

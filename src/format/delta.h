/* Single zstd frames, plain or as a delta against a base. Each call replaces the content of OUT. */
#pragma once

#include "base/buffer.h"

enum {
	DELTA_MAX_SIZE = 1 << 30
};

/* These are levels of zstd. */
enum delta_effort {
	DELTA_HASTY = 5,
	DELTA_QUICK = 7,
	DELTA_THOROUGH = 19,
};

/* An empty BASE gives a plain frame. */
int delta_encode(struct span base, struct span content, enum delta_effort effort,
		 struct buffer *out);
/* Gives -EBADMSG for a damaged frame, and for one of more than LIMIT bytes. */
int delta_decode(struct span base, struct span frame, size_t limit, struct buffer *out);

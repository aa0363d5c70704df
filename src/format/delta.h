/* Single zstd frames, plain or as a delta against a base. Each call replaces the content of OUT. */
#pragma once

#include "base/buffer.h"

enum {
	DELTA_MAX_SIZE = 1 << 30
};

enum delta_effort {
	DELTA_QUICK,
	DELTA_THOROUGH,
};

/* An empty BASE gives a plain frame. */
int delta_encode(struct span base, struct span content, enum delta_effort effort,
		 struct buffer *out);
/* Gives -EBADMSG for a damaged frame, and for one of more than LIMIT bytes. */
int delta_decode(struct span base, struct span frame, size_t limit, struct buffer *out);

/* Whole zstd frames that carry their size. */
#pragma once

#include "base/buffer.h"

/* Both replace the content of OUT. This one gives 0 or -ENOMEM. */
int frame_compress(struct span content, struct buffer *out);
/* Gives -EBADMSG for a frame that is damaged, or that holds more than LIMIT bytes. */
int frame_expand(struct span frame, size_t limit, struct buffer *out);

/* Deflate streams in memory, of less than 4 GB. Each call replaces the content of OUT. */
#pragma once

#include "base/buffer.h"

/* The values are zlib's windowBits. */
enum deflate_wrapper {
	DEFLATE_RAW = -15,
	DEFLATE_ZLIB = 15,
};

/* Gives -EBADMSG unless INPUT expands to exactly SIZE bytes. */
int deflate_expand(struct span input, enum deflate_wrapper wrapper, size_t size,
		   struct buffer *out);

/* Together with the library's version, these decide the bytes of a stream. */
struct deflate_settings {
	uint8_t level;        /* 1 to 9 */
	uint8_t memory_level; /* 1 to 9 */
};

/* What java.util.zip uses. */
#define DEFLATE_USUAL ((struct deflate_settings){ 6, 8 })

/* Keeps zlib's state from one call to the next. A zeroed one is ready. */
struct deflater {
	struct z_stream_s *stream;
	struct deflate_settings settings;
};

#define _cleanup_deflater_ _cleanup_(deflater_release)

static inline bool deflate_settings_equal(struct deflate_settings a, struct deflate_settings b)
{
	return a.level == b.level && a.memory_level == b.memory_level;
}

/* Makes a raw stream. */
int deflate_compress(struct deflater *deflater, struct deflate_settings settings, struct span input,
		     struct buffer *out);
/*
 * Looks for the settings that turn INPUT into the raw stream WANTED, beginning with *SETTINGS.
 * Returns 1 and leaves them there, or 0.
 */
int deflate_match(struct deflater *deflater, struct span input, struct span wanted,
		  struct deflate_settings *settings);
void deflater_release(struct deflater *deflater);

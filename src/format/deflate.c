#include "format/deflate.h"

#include <errno.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/cursor.h"

enum {
	/* The format cannot do better, so a larger claim is refused before memory is spent on it.
	 */
	MAX_RATIO = 1032,
	BLOCK_SIZE = 16 * 1024,
};

int deflate_expand(struct span input, enum deflate_wrapper wrapper, size_t size, struct buffer *out)
{
	z_stream stream = { .next_in = input.data, .avail_in = (uInt)input.size };
	int code;

	if (size / MAX_RATIO > input.size)
		return -EBADMSG;

	buffer_truncate(out, 0);
	stream.next_out = buffer_extend(out, size);
	stream.avail_out = (uInt)size;
	if (!stream.next_out || inflateInit2(&stream, wrapper) != Z_OK)
		return -ENOMEM;

	code = inflate(&stream, Z_FINISH);
	inflateEnd(&stream);
	if (code == Z_MEM_ERROR)
		return -ENOMEM;
	return code == Z_STREAM_END && stream.total_out == size ? 0 : -EBADMSG;
}

void deflater_release(struct deflater *deflater)
{
	if (deflater->stream)
		deflateEnd(deflater->stream);
	free(TAKE_PTR(deflater->stream));
}

static int start(struct deflater *deflater, struct deflate_settings settings, struct span input)
{
	if (deflater->stream && deflate_settings_equal(settings, deflater->settings)) {
		deflateReset(deflater->stream);
	} else {
		deflater_release(deflater);
		deflater->settings = settings;
		deflater->stream = calloc(1, sizeof(*deflater->stream));
		if (!deflater->stream ||
		    deflateInit2(deflater->stream, settings.level, Z_DEFLATED, DEFLATE_RAW,
				 settings.memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
			free(TAKE_PTR(deflater->stream));
			return -ENOMEM;
		}
	}
	deflater->stream->next_in = input.data;
	deflater->stream->avail_in = (uInt)input.size;
	return 0;
}

/* Fills BLOCK with the next part of the stream, and tells whether more follows. */
static bool next_block(z_stream *stream, uint8_t block[BLOCK_SIZE], struct span *part)
{
	int code;

	stream->next_out = block;
	stream->avail_out = BLOCK_SIZE;
	code = deflate(stream, Z_FINISH);
	*part = (struct span){ block, BLOCK_SIZE - stream->avail_out };
	return code == Z_OK;
}

int deflate_compress(struct deflater *deflater, struct deflate_settings settings, struct span input,
		     struct buffer *out)
{
	uint8_t block[BLOCK_SIZE];
	int r = start(deflater, settings, input);

	if (r < 0)
		return r;
	buffer_truncate(out, 0);
	for (bool more = true; more;) {
		struct span part;

		more = next_block(deflater->stream, block, &part);
		buffer_append(out, part);
	}
	return buffer_status(out);
}

/* It gives up at the first block that differs, so a wrong guess is cheap. */
static int reproduces(struct deflater *deflater, struct deflate_settings settings,
		      struct span input, struct span wanted)
{
	struct cursor rest = cursor_le(wanted);
	uint8_t block[BLOCK_SIZE];
	int r = start(deflater, settings, input);

	if (r < 0)
		return r;
	for (bool more = true; more;) {
		struct span part;

		more = next_block(deflater->stream, block, &part);
		if (!span_equal(part, cursor_take(&rest, part.size)))
			return 0;
	}
	return cursor_left(&rest) == 0;
}

int deflate_match(struct deflater *deflater, struct span input, struct span wanted,
		  struct deflate_settings *settings)
{
	static const uint8_t levels[] = { 6, 9, 1, 2, 3, 4, 5, 7, 8 };
	int r = reproduces(deflater, *settings, input, wanted);

	for (size_t i = 0; r == 0 && i < 2 * ARRAY_SIZE(levels); i++) {
		struct deflate_settings guess = { levels[i / 2], (uint8_t)(8 + i % 2) };

		r = reproduces(deflater, guess, input, wanted);
		if (r > 0)
			*settings = guess;
	}
	return r;
}

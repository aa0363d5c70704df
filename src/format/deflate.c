#include "format/deflate.h"

#include <errno.h>
#define ZLIB_CONST
#include <zlib.h>

/* The format cannot do better, so a larger claim is refused before memory is spent on it. */
enum {
	MAX_RATIO = 1032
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

#include "format/zstd-frame.h"

#include <errno.h>
#include <zstd.h>
#include <zstd_errors.h>

DEFINE_CLEANUP(ZSTD_CCtx *, ZSTD_freeCCtx)

enum {
	LEVEL = 5
};

int frame_compress(struct span content, struct buffer *out)
{
	_cleanup_(ZSTD_freeCCtxp) ZSTD_CCtx *state = ZSTD_createCCtx();
	size_t size = ZSTD_compressBound(content.size);
	uint8_t *target;

	buffer_truncate(out, 0);
	target = buffer_extend(out, size);
	if (!state || !target)
		return -ENOMEM;
	ZSTD_CCtx_setParameter(state, ZSTD_c_compressionLevel, LEVEL);
	size = ZSTD_compress2(state, target, size, content.data, content.size);
	if (ZSTD_isError(size))
		return -ENOMEM;
	buffer_truncate(out, size);
	return 0;
}

int frame_expand(struct span frame, size_t limit, struct buffer *out)
{
	unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
	uint8_t *target;
	size_t made;

	if (size > limit)
		return -EBADMSG;
	buffer_truncate(out, 0);
	target = buffer_extend(out, (size_t)size);
	if (!target)
		return -ENOMEM;
	made = ZSTD_decompress(target, (size_t)size, frame.data, frame.size);
	if (ZSTD_getErrorCode(made) == ZSTD_error_memory_allocation)
		return -ENOMEM;
	return made == size ? 0 : -EBADMSG;
}

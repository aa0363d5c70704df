#include "format/delta.h"

#include <errno.h>
#include <zstd.h>
#include <zstd_errors.h>

DEFINE_CLEANUP(ZSTD_CCtx *, ZSTD_freeCCtx)
DEFINE_CLEANUP(ZSTD_DCtx *, ZSTD_freeDCtx)

enum {
	/* The tables that the level would choose take 80 MB a thread. */
	THOROUGH_CHAIN_LOG = 21,
	THOROUGH_HASH_LOG = 20,
	MIN_WINDOW_LOG = 10,
	MAX_WINDOW_LOG = 30, /* the most that a 32-bit machine decodes */
};

int delta_encode(struct span base, struct span content, enum delta_effort effort,
		 struct buffer *out)
{
	_cleanup_(ZSTD_freeCCtxp) ZSTD_CCtx *state = ZSTD_createCCtx();
	size_t size = ZSTD_compressBound(content.size);
	int window_log = MIN_WINDOW_LOG;
	uint8_t *target;

	buffer_truncate(out, 0);
	target = buffer_extend(out, size);
	if (!state || !target)
		return -ENOMEM;

	while (window_log < MAX_WINDOW_LOG && (size_t)1 << window_log < base.size + content.size)
		window_log++;
	ZSTD_CCtx_setParameter(state, ZSTD_c_windowLog, window_log);
	ZSTD_CCtx_setParameter(state, ZSTD_c_compressionLevel, (int)effort);
	if (effort == DELTA_THOROUGH) {
		ZSTD_CCtx_setParameter(state, ZSTD_c_chainLog, THOROUGH_CHAIN_LOG);
		ZSTD_CCtx_setParameter(state, ZSTD_c_hashLog, THOROUGH_HASH_LOG);
	}
	if (base.size > 0) {
		ZSTD_CCtx_setParameter(state, ZSTD_c_enableLongDistanceMatching, 1);
		ZSTD_CCtx_refPrefix(state, base.data, base.size);
	}

	size = ZSTD_compress2(state, target, size, content.data, content.size);
	if (ZSTD_isError(size))
		return -ENOMEM;
	buffer_truncate(out, size);
	return 0;
}

int delta_decode(struct span base, struct span frame, size_t limit, struct buffer *out)
{
	_cleanup_(ZSTD_freeDCtxp) ZSTD_DCtx *state = ZSTD_createDCtx();
	/* The values that stand for an error are above any limit. */
	unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
	uint8_t *target;
	size_t result;

	if (size > limit)
		return -EBADMSG;
	buffer_truncate(out, 0);
	target = buffer_extend(out, (size_t)size);
	if (!state || !target || ZSTD_isError(ZSTD_DCtx_refPrefix(state, base.data, base.size)))
		return -ENOMEM;

	result = ZSTD_decompressDCtx(state, target, (size_t)size, frame.data, frame.size);
	if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
		return -ENOMEM;
	return result == size ? 0 : -EBADMSG;
}

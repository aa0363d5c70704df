#include "cds/queue/outcome.h"

#include "base/text.h"
#include "cds/cache/trim.h"

void outcome_decline(const struct cache *cache, struct digest key, const char *program,
		     const char *why)
{
	_cleanup_free_ char *path = cache_path(cache, key, NULL, SUFFIX_DECLINED);
	_cleanup_free_ char *text = text_format("%s: %s", program, why);
	_cleanup_buffer_ struct buffer old = { 0 };
	int r = path && text ? marker_read(path, &old) : -ENOMEM;

	if (r == -ENOMEM || streq(buffer_text(&old), text) || !cache_has_room(cache))
		return;
	marker_write(path, 0600, text);
	if (r == -ENOENT)
		cache_trim(&silent_context, cache, cache->limit);
}

static char *failure_path(const struct cache *cache, struct digest key, enum jsa_kind kind)
{
	struct digest variant = digest_of(span_of(jsa_kind_name(kind)));

	return cache_path(cache, key, &variant, SUFFIX_FAILED);
}

void outcome_set_failure(const struct cache *cache, struct digest key, enum jsa_kind kind,
			 const char *program, const char *why)
{
	_cleanup_free_ char *path = failure_path(cache, key, kind);
	_cleanup_free_ char *text = why && *why ? text_format("%s: %s", program, why) : NULL;

	if (path && why)
		marker_write(path, 0600, text ? text : "");
	else if (path)
		unlink(path);
}

bool outcome_allows_dump(const struct context *ctx, const struct cache *cache, struct digest key,
			 enum jsa_kind kind)
{
	_cleanup_free_ char *path = failure_path(cache, key, kind);
	_cleanup_buffer_ struct buffer why = { 0 };

	if (!path || !marker_is_recent(path))
		return path;
	marker_read(path, &why);
	log_info(ctx, "the last dump failed: %s", why.size > 0 ? buffer_text(&why) : path);
	return false;
}

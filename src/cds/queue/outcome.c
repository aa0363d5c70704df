#include "cds/queue/outcome.h"

#include <time.h>

#include "base/file.h"
#include "base/text.h"
#include "cds/cache/trim.h"

enum {
	/* What kills each dump, as a lack of memory would, is not provoked at every start. */
	KILLS_BEFORE_PAUSE = 10,
	PAUSE_SECONDS = 600,
};

static void collect(void *data, enum log_level level, const char *message)
{
	struct outcome *outcome = data;

	if (level != LEVEL_INFO)
		buffer_printf(level == LEVEL_ERROR ? &outcome->errors : &outcome->warnings, "%s\n",
			      message);
}

struct context outcome_context(struct outcome *outcome)
{
	return (struct context){ .log = collect, .data = outcome };
}

void outcome_release(struct outcome *outcome)
{
	buffer_release(&outcome->errors);
	buffer_release(&outcome->warnings);
}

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

void outcome_save(const struct outcome *outcome, int result)
{
	_cleanup_free_ char *failed =
		cache_path(outcome->cache, outcome->identity, NULL, SUFFIX_FAILED);
	_cleanup_free_ char *killed =
		cache_path(outcome->cache, outcome->identity, NULL, SUFFIX_KILLED);
	_cleanup_free_ char *text = NULL;

	if (!failed || !killed)
		return;
	unlink(failed);
	if (result == -EINTR) {
		text = text_format("%*s", (int)MIN(file_size(killed) + 1, KILLS_BEFORE_PAUSE), "");
		marker_write(killed, 0600, text ? text : "");
		return;
	}
	unlink(killed);
	if (result >= 0 && outcome->warnings.size > 0)
		outcome_decline(outcome->cache, outcome->identity, outcome->program,
				buffer_text(&outcome->warnings));
	if (result >= 0 || result == -ESTALE)
		return;
	text = text_format("%s: %s", outcome->program, buffer_text(&outcome->errors));
	marker_write(failed, 0600, text && outcome->errors.size > 0 ? text : "");
}

bool outcome_allows_dump(const struct context *ctx, const struct outcome *outcome)
{
	_cleanup_free_ char *failed =
		cache_path(outcome->cache, outcome->identity, NULL, SUFFIX_FAILED);
	_cleanup_free_ char *killed =
		cache_path(outcome->cache, outcome->identity, NULL, SUFFIX_KILLED);
	_cleanup_buffer_ struct buffer why = { 0 };
	struct stat status;

	if (!failed || !killed)
		return false;
	if (marker_is_recent(failed)) {
		marker_read(failed, &why);
		log_info(ctx, "the last dump failed: %s",
			 why.size > 0 ? buffer_text(&why) : failed);
		return false;
	}
	if (stat(killed, &status) < 0 || status.st_size < KILLS_BEFORE_PAUSE ||
	    llabs((long long)(time(NULL) - status.st_mtime)) >= PAUSE_SECONDS)
		return true;
	log_info(ctx, "the last %d dumps were killed, so the next one waits", KILLS_BEFORE_PAUSE);
	return false;
}

#include "cds/cache/history.h"

#include <fcntl.h>
#include <time.h>

#include "base/atomic.h"
#include "format/classlist.h"

enum {
	/* A class that is missed costs about a third of a millisecond. */
	MUCH_CLASSES = 20,
	MUCH_SHARE = 32,
	TRIES = 3,
	MAX_DUMPS = 5,
	PERIOD_SECONDS = 30 * 24 * 3600,
};

int history_key(const struct app *app, struct digest *key)
{
	return app_identity(app, JSA_STATIC, key);
}

static int open_history(const struct cache *cache, struct digest key, int flags)
{
	_cleanup_free_ char *path =
		cache->directory ? cache_path(cache, key, NULL, SUFFIX_HISTORY) : NULL;

	return path ? open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600) : -1;
}

bool history_load(const struct cache *cache, struct digest key, struct history *history)
{
	_cleanup_close_ int fd = open_history(cache, key, O_RDONLY);

	if (fd >= 0 && read(fd, history, sizeof(*history)) == sizeof(*history))
		return true;
	*history = (struct history){ 0 };
	return false;
}

/* The worst that a lost write brings is one more recording. */
void history_save(const struct cache *cache, struct digest key, const struct history *history)
{
	_cleanup_close_ int fd = open_history(cache, key, O_WRONLY | O_CREAT);
	struct output output = { .fd = fd };

	output_write(&output, (struct span){ (const uint8_t *)history, sizeof(*history) });
	output_flush(&output);
}

bool history_is_much(uint64_t count, uint64_t total)
{
	return count >= MAX(MUCH_CLASSES, total / MUCH_SHARE);
}

static bool period_is_over(const struct history *history)
{
	return (uint64_t)time(NULL) - (uint64_t)history->since >= PERIOD_SECONDS;
}

bool history_allows_dump(const struct history *history)
{
	return history->dumps < MAX_DUMPS || period_is_over(history);
}

bool history_wants_recording(const struct history *history)
{
	return history->tries > 0 || (history->unshared > history->expected &&
				      history_is_much(history->unshared - history->expected,
						      history->shared + history->unshared));
}

void history_note_recording(struct history *history, const struct lesson *lesson)
{
	if (history->tries == 0 || history->tries > TRIES) {
		history->sought = history->unshared;
		history->tries = TRIES;
	}
	history->tries--;
	if (lesson->cut_short || lesson->unshared >= history->sought - history->sought / 4)
		history->tries = 0;
	/* What a long run loads later is no part of its start. */
	history->expected =
		MAX(history->expected, lesson->cut_short ? MAX(history->sought, lesson->unshared)
							 : lesson->unshared - lesson->fresh);
	history->shared = lesson->shared;
	history->unshared = lesson->unshared;
}

void history_note_dump(struct history *history, const struct lesson *lesson, bool succeeded)
{
	if (period_is_over(history)) {
		history->since = time(NULL);
		history->dumps = 0;
	}
	history->dumps++;
	history->tries = 0;
	if (!succeeded)
		return;
	/* Most hidden classes are lambdas, which the archive is likely to have. */
	history->expected = history->unshared = lesson->unshared - lesson->fresh - lesson->hidden;
	history->shared = lesson->shared + lesson->unshared - history->unshared;
}

int history_load_text(const struct cache *cache, struct digest key, const char *suffix,
		      struct buffer *text)
{
	_cleanup_free_ char *path = cache->directory ? cache_path(cache, key, NULL, suffix) : NULL;
	int r = path && cache_trusts(path) ? file_load(path, CLASSLIST_MAX_SIZE, text) : -ENOENT;

	if (r < 0)
		buffer_truncate(text, 0);
	return r == -ENOMEM || (cache->directory && !path) ? -ENOMEM : 0;
}

int history_save_text(const struct context *ctx, const struct cache *cache, struct digest key,
		      const char *suffix, struct span text)
{
	_cleanup_free_ char *path = cache_path(cache, key, NULL, suffix);
	_cleanup_lock_ struct lock lock = { 0 };
	int r = path ? lock_acquire(ctx, path, &lock) : -ENOMEM;

	return r < 0 ? r : atomic_write(ctx, &lock, 0600, text);
}

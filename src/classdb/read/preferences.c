#include "classdb/read/preferences.h"

#include <fnmatch.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

enum {
	MAX_SIZE = 64 << 10
};

int preferences_read(struct preferences *preferences, const char *directory, struct cause *cause)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_free_ char *path = path_join(directory, PREFERENCES_NAME);
	struct span line;
	int r = path ? file_load(path, MAX_SIZE, &text) : -ENOMEM;

	if (r == -EFBIG)
		return cause_set(cause, r, "it is over the limit of %d kB", MAX_SIZE >> 10);
	if (r < 0)
		return r == -ENOENT ? 0 : cause_errno(cause, r);
	if (span_contains(buffer_span(&text), '\0'))
		return cause_set(cause, -EBADMSG, "it is not UTF-8 text; save it as that");
	preferences->directory = realpath(directory, NULL);
	if (!preferences->directory)
		return cause_errno(cause, last_error());
	for (struct lines lines = lines_of(buffer_span(&text)); lines_next(&lines, &line);)
		if (strings_take(&preferences->patterns, span_dup(line)) < 0)
			return -ENOMEM;
	return 0;
}

bool preferences_match(const struct preferences *preferences, size_t index, const char *path)
{
	const char *pattern = preferences->patterns.items[index];
	const char *rest = path_within(path, preferences->directory);

	if (starts_with(pattern, "./"))
		pattern += strlen("./");
	if (pattern[0] != '/' && rest && *rest)
		path = rest + 1;
	return streq(pattern, path) || fnmatch(pattern, path, 0) == 0;
}

void preferences_release(struct preferences *preferences)
{
	free(TAKE_PTR(preferences->directory));
	strings_release(&preferences->patterns);
}

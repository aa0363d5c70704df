/* A directory's classes.prefer: the libraries that win there, whatever their names. */
#pragma once

#include "base/array.h"
#include "base/context.h"

#define PREFERENCES_NAME "classes.prefer"

/* A zeroed one has none. */
struct preferences {
	char *directory;         /* with no links */
	struct strings patterns; /* the best first */
};

#define _cleanup_preferences_ _cleanup_(preferences_release)

/* The file need not exist. After a failure there are no patterns. */
int preferences_read(struct preferences *preferences, const char *directory, struct cause *cause);
/* Whether the pattern of that index names the file at the absolute PATH. */
bool preferences_match(const struct preferences *preferences, size_t index, const char *path);
void preferences_release(struct preferences *preferences);

/* The directory of this machine for which an image's `app` stands. Programs find files from there.
 */
#pragma once

#include <stdbool.h>

#define APP_DIRECTORY "app"

/* Its paths have no links, and are NULL until a jar is found. */
struct home {
	char *jar;            /* the application's first */
	char *anchor;         /* the directory of that */
	char *path;           /* the anchor, or the directory above it */
	bool is_distribution; /* it is the one above, and has start scripts */
};

/* Takes the first jar among PATHS, which has colons between them, unless it has one. */
int home_find(struct home *home, const char *paths);
void home_release(struct home *home);

/* Sets *PLACE to where LOCATED is if BASE stands for DIRECTORY, or to NULL unless it is below that.
 */
int place_keeping_way(const char *located, const char *directory, const char *base, char **place);

static inline int home_place(const struct home *home, const char *located, char **place)
{
	return place_keeping_way(located, home->path, APP_DIRECTORY, place);
}

/* Path names. A function that returns char * allocates, and returns NULL if it cannot. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

char *path_join(const char *directory, const char *name);
/* What follows the last slash. */
const char *path_name(const char *path);
struct span path_last_part(struct span path);
/* What precedes the last slash: "." if there is none. */
char *path_directory(const char *path);
/* PATH without the slashes at its end, unless it is "/". */
char *path_trim(const char *path);
/* If PATH is DIRECTORY or below it, the rest of PATH; or NULL. */
const char *path_within(const char *path, const char *directory);
bool path_within_any(const char *path, const struct strings *directories);
/* The way down from DIRECTORY, which may be the root, or NULL unless PATH is below it. */
const char *path_below(const char *path, const char *directory);

/* PATH made absolute, with the links of its directory resolved but not a link in its last part. */
int path_locate(const char *path, char **out);
/* The way from DIRECTORY to PATH. Both are absolute and hold no "." or "..". */
char *path_relative(const char *directory, const char *path);
/* The inverse of path_relative(). An absolute PATH is returned as it is. */
char *path_absolute(const char *directory, const char *path);
/* Goes the WAY from the absolute PATH, and takes ".." as URLs do, ignoring links. */
void path_append_way(struct buffer *path, struct span way);

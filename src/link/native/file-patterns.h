/* The patterns of --exclude-files and --exclude-resources. */
#pragma once

#include <regex.h>

#include "base/array.h"
#include "base/context.h"

/* A zeroed one matches nothing. */
struct file_patterns {
	ARRAY(regex_t *) list;
};

#define _cleanup_file_patterns_ _cleanup_(file_patterns_release)

/* LIST has commas between its patterns: GLOB, glob:GLOB, regex:REGEX, or @FILE with one a line. */
int file_patterns_parse(const struct context *ctx, const char *list,
			struct file_patterns *patterns);
/* PATH is as in /java.base/lib/libjava.so. */
bool file_patterns_match(const struct file_patterns *patterns, const char *path);
void file_patterns_release(struct file_patterns *patterns);

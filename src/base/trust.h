/* Which files another user could have written, or could swap for others. Nothing here logs. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#include "base/context.h"

/*
 * Gives -EPERM if anyone but root and this user can change the file or directory at REAL, which is
 * absolute and has no links, or a directory above it. A group that has only this user may write
 * them. ON_THE_WAY is as for is_protected().
 */
int trust_check(const char *real, bool on_the_way, struct cause *cause);

/*
 * Whether the entry at PATH, which has STATUS, may have been put there to block or mislead us: it
 * is another user's, and the directory is not that user's alone.
 */
bool is_planted(const char *path, const struct stat *status);

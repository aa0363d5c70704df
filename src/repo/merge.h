/* Makes one database of those of a repository's parts. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* DATABASE gets the bytes that indexing all their packages would give it. */
int repo_merge(const struct context *ctx, const char *database, const struct strings *parts);

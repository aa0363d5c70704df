/* The names that a repository's files provide, as the class databases of a machine would have them.
 */
#pragma once

#include "base/sql.h"
#include "repo/package.h"

/* Fills the tables that a repository's database shares with classes.db. */
int names_save(const struct context *ctx, const struct package_records *packages, struct sql *sql);

/* What gcj-dbtool's flags do to a class database. */
#pragma once

#include "classdb/write/catalog.h"

int dbtool_create(const struct context *ctx, const char *database, int64_t capacity);
/* Binds each class of JAR to LIBRARY, creating the database if need be. */
int dbtool_bind(const struct context *ctx, const char *database, const char *jar,
		const char *library, bool must_exist);
/* Replaces the database with the union of SOURCES. Where they disagree, the last wins. */
int dbtool_merge(const struct context *ctx, const char *database, const struct strings *sources);
/* Verifies a database and loads it into a zeroed catalog, sorted. */
int dbtool_read(const struct context *ctx, const char *database, struct catalog *catalog);

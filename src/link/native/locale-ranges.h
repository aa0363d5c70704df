/* The list of --include-locales: extended language ranges, as RFC 4647 has them. */
#pragma once

#include "link/native/locale-tables.h"

/* Adds the ranges of LIST in lower case, and all that jlink takes them to imply, in its order. */
int locale_ranges_parse(const struct context *ctx, const struct locale_tables *tables,
			const char *list, struct strings *ranges);
bool locale_range_matches(const char *range, const char *tag);

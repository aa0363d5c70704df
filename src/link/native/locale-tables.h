/* What a JDK knows of how locales are related. It comes from generated classes of its java.base. */
#pragma once

#include "format/class-tables.h"
#include "link/native/link-jdk.h"

/* The tables, by the names of their fields. */
#define PARENT_LOCALES "parentLocalesMap"   /* from a tag to those that inherit from it */
#define LOCALE_ALIASES "languageAliasMap"   /* from a tag to the one that replaces it */
#define LIKELY_SCRIPTS "likelyScriptMap"    /* from a script to " de en " */
#define SAME_LANGUAGE "singleEquivMap"      /* from he to iw, and back */
#define SAME_LANGUAGES "multiEquivsMap"     /* the same, where there are more than two */
#define SAME_REGION "regionVariantEquivMap" /* from -dd to -de, and back */

enum {
	LOCALE_TABLE_CLASSES = 3
};

/* A zeroed one is empty. */
struct locale_tables {
	unsigned release;
	struct table_rows rows;
	struct buffer classes[LOCALE_TABLE_CLASSES];
};

#define _cleanup_locale_tables_ _cleanup_(locale_tables_release)

/* It declines a JDK that keeps them otherwise. */
int locale_tables_read(const struct link_jdk *jdk, struct locale_tables *tables);
void locale_tables_release(struct locale_tables *tables);

/* The row of TABLE that follows AFTER, or the first if that is NULL; or NULL. */
const struct table_row *locale_tables_next(const struct locale_tables *tables, const char *table,
					   const struct table_row *after);

#define FOR_EACH_ROW(row, tables, table)                                                 \
	for (const struct table_row *row = locale_tables_next(tables, table, NULL); row; \
	     row = locale_tables_next(tables, table, row))

/* A locale, and those in whose resource bundles a JDK looks on its behalf. */
#pragma once

#include "link/native/locale-tables.h"

/* Each part is padded with NULs. The root locale is all zero. */
struct locale {
	char language[4];
	char script[5];
	char region[4];
	char variant[9];
};

struct locales {
	struct locale *items;
	size_t count;
	size_t capacity;
};

struct locale_tag {
	char text[48];
};

/* It takes a tag as a JDK's own data has it, with the older codes and forms. False for any other.
 */
bool locale_parse(struct span tag, struct locale *locale);
/* As Locale.toLanguageTag(). */
struct locale_tag locale_tag(const struct locale *locale);
/* The other tag under which that release's data may have LOCALE, or an empty one. */
struct locale_tag locale_older_tag(const struct locale *locale, unsigned release);

/* These give 0 or -ENOMEM. The first does nothing if the list has that locale. */
int locales_add(struct locales *locales, const struct locale *locale);
/* Adds LOCALE and its fallbacks: those of ResourceBundle, and then those of CLDR. */
int locales_add_fallbacks(struct locales *locales, const struct locale_tables *tables,
			  const struct locale *locale);
bool locales_contain(const struct locales *locales, const struct locale *locale);
void locales_release(struct locales *locales);

#define _cleanup_locales_ _cleanup_(locales_release)

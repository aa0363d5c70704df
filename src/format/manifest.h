/* JAR manifests, read as the JDK reads them. */
#pragma once

#include "base/buffer.h"

#define MANIFEST_NAME "META-INF/MANIFEST.MF"

enum {
	MANIFEST_MAX_SIZE = 16 << 20
};

/* Whether a zip entry of this name is the manifest. */
bool manifest_is_entry(struct span name);

/* Puts the value of a main attribute in VALUE. False if there is none, or VALUE has failed. */
bool manifest_attribute(struct span manifest, const char *name, struct buffer *value);
/* Takes the first section from REST, with the blank line that ends it. */
struct span manifest_take_section(struct span *rest);
/* The section of the entry NAME, whose attributes read as main ones do; or nothing. */
int manifest_section(struct span manifest, struct span name, struct span *section);
/*
 * Appends a copy of MANIFEST in which a main attribute has VALUE, or is left out if that is
 * empty.
 */
void manifest_with_attribute(struct span manifest, const char *name, struct span value,
			     struct buffer *out);
/* Whether some section has a name twice, of which the JDK warns each time that it reads it. */
int manifest_repeats_attribute(struct span manifest, bool *repeats);

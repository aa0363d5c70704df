/* A jar's entries by name, as a JDK of one release sees them. */
#pragma once

#include "format/zip.h"

struct jar_entry {
	struct span name; /* of a versioned entry, what follows the version */
	uint16_t release;
	struct zip_entry stored;
};

/* A zeroed one is empty. It borrows from the zip. */
struct jar_entries {
	struct jar_entry *items; /* by name, each once */
	size_t count;
	size_t capacity;
};

/* Puts a main attribute of the manifest in VALUE. Returns 1, or 0 if there is none. */
int jar_attribute(const struct zip *zip, const char *name, struct buffer *value,
		  struct cause *cause);
/* Returns 1 or 0. */
int jar_is_multi_release(const struct zip *zip, struct cause *cause);

int jar_entries_read(struct jar_entries *entries, const struct zip *zip, unsigned release,
		     struct cause *cause);
/* Returns NULL if there is none. */
const struct jar_entry *jar_entries_find(const struct jar_entries *entries, struct span name);
void jar_entries_release(struct jar_entries *entries);

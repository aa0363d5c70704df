/* What a start has to tell later runs and `cds list`. It is written once the JVM has its reply. */
#pragma once

#include "cds/cache/cache.h"

struct note {
	struct digest key;
	char *why; /* a part of the program has no archive; or NULL if it has only been seen */
};

/* A zeroed one is empty. */
struct notes {
	ARRAY(struct note) list;
};

/* Takes WHY over. A note that there is no memory for is lost. */
void notes_add(struct notes *notes, struct digest key, char *why);
/* Of a GUEST's program it keeps only a sighting, until that comes back. */
void notes_write(const struct notes *notes, const struct cache *cache, const char *program,
		 bool guest);
void notes_release(struct notes *notes);

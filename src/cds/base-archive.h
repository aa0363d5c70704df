/* The archives that a JDK ships, over which a dynamic archive is a layer. */
#pragma once

#include "format/jsa.h"

/* Adds their paths, with the one for default flags first. */
int base_archive_list(const char *home, struct strings *paths);
/* Appends the start of each, where the CRC of its header is. */
int base_archive_append_crcs(const char *home, struct buffer *out);

/* The base that a layer would meet now. */
struct base_archive {
	char *path;    /* for the caller to free, or NULL if the JDK has none */
	bool readable; /* and so CRCS is set */
	struct jsa_crcs crcs;
};

/* Gives -ESTALE unless that base is the one whose CRCs LAYER records. HOME may be NULL. */
int base_archive_check(const struct jsa *layer, const char *home, struct base_archive *base,
		       struct cause *cause);

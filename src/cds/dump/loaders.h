/*
 * The classes of custom loaders, for a dump from a list. HotSpot archives one if it is told its
 * parents and a plain jar that has it. A run takes it from the archive only when the loader has
 * come up with bytes of the same size and CRC, and with the same parents.
 */
#pragma once

#include "base/file.h"

struct loader_class {
	char *name; /* a/b/C */
	char *url;
	struct strings parents; /* none if it could not be read */
	unsigned id;            /* in the list that is being written */
	bool visited;
};

/* A zeroed one is empty. */
struct loader_classes {
	ARRAY(struct loader_class) classes;
	int jar; /* with all of them, in memory; the JVM of the dump inherits it */
};

/* Reads those that LIST names with their origins. It passes over what is no longer there. */
int loader_classes_open(struct loader_classes *loaded, struct span list, unsigned release);
void loader_classes_close(struct loader_classes *loaded);
/* Appends to LIST, which is for HotSpot, those whose parents are all there to be had. */
int loader_classes_append(struct loader_classes *loaded, struct buffer *list);

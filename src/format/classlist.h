/* Class lists, as -XX:DumpLoadedClassList writes them and as people keep them. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

enum {
	CLASSLIST_MAX_SIZE = 64 << 20
};

/* What a list may hold besides the names of classes. */
enum classlist_feature {
	CLASSLIST_LOADERS = 1,   /* ids, and the classes of custom loaders with their sources */
	CLASSLIST_LAMBDAS = 2,   /* @lambda-proxy and @lambda-form-invoker */
	CLASSLIST_CONSTANTS = 4, /* @cp, which holds only for the very same classes */
	/* Ours, and not HotSpot's: a class of a custom loader, as "a/b/C from: STAMP URL". */
	CLASSLIST_ORIGINS = 8,
};

#define CLASSLIST_ORIGIN " from: "

/*
 * Appends to OUT the lines of TEXT that need no more than FEATURES, in the form that HotSpot reads.
 * A class may be written a.b.C or a/b/C.class. Returns the number of the first line that makes no
 * sense, which is left out, or 0.
 */
size_t classlist_filter(struct span text, unsigned features, struct buffer *out);
/* Adds the lines of a filtered LIST to LINES, and sorts those. */
int classlist_split(struct span list, struct strings *lines);
/* Appends LINES as a list, with the classes before all that is said about them. */
void classlist_join(const struct strings *lines, struct buffer *out);
/* Appends the lines of a filtered LIST that are about none of the sorted NAMES, written a/b/C. */
void classlist_without(struct span list, const struct strings *names, struct buffer *out);
/* NAME is written a.b.C or a/b/C. A class log will do for LIST. */
bool classlist_has(struct span list, const char *name);

/* A layer of a container. Only the helper jvmdb-layer has this, and libarchive. */
#pragma once

#include <time.h>

#include "base/array.h"
#include "base/context.h"
#include "base/output.h"
#include "base/table.h"

struct layer_entry {
	const char *name; /* with no slash at either end */
	/* The file, link or directory to take it from, or NULL for one that has the next two. */
	const char *path;
	mode_t mode;
	const char *text; /* the content of a file, or where a link leads */
};

/* A zeroed one is empty. */
struct layer {
	ARRAY(struct layer_entry) entries;
	struct table numbers; /* of the entries by their names, from 1, until it is written */
	struct strings texts; /* of the entries */
	unsigned user;        /* gets what is not readable by everyone. The rest is root's. */
	/* That user can make files below this directory, and owns those that are no jars. Or NULL.
	 */
	const char *writable;
};

#define _cleanup_layer_ _cleanup_(layer_release)

/* It copies ENTRY, and does nothing if the layer has one of that name. */
int layer_add(struct layer *layer, struct layer_entry entry);
/*
 * Adds PLACE of the tree at TOP under PREFIX, with the tree's directories on the way. It adds none
 * that a base image may have, since an entry would replace the owner and the mode of that.
 */
int layer_add_place(struct layer *layer, const char *top, const char *prefix, const char *place);
struct layer_entry *layer_find(const struct layer *layer, struct span name);
int layer_make_link(struct layer *layer, struct layer_entry *entry, const char *target);
void layer_release(struct layer *layer);

/* $SOURCE_DATE_EPOCH, or a fixed time. */
int layer_time(const struct context *ctx, time_t *time);
/* Writes a tar file, sorted, and compressed as its NAME says. */
int layer_write(const struct context *ctx, struct layer *layer, const char *name,
		struct output *output);
/* Writes the whole tree at TOP as the file PATH. */
int layer_write_tree(const struct context *ctx, const char *top, const char *prefix,
		     const char *path);

/* Look-ups as a person spells them. Each fills an empty list, sorted, with one item a file. */
#pragma once

#include "base/root.h"
#include "classdb/read/reader.h"

enum find_scope {
	FIND_WINNERS,
	FIND_ALL,
};

/* NAME is a.b.C, a/b/C, a/b/C.class, a resource's path, or a glob of any of these. */
int find_name(const struct context *ctx, const struct root *root, struct search_path *path,
	      const char *name, enum find_scope scope, struct providers *out);
/* Finds those that hold exactly the class in the class file FILE. */
int find_bytes(const struct context *ctx, const struct root *root, struct search_path *path,
	       const char *file, enum find_scope scope, struct providers *out);
/* Keeps the first of each name and kind. */
void find_keep_winners(struct providers *providers);

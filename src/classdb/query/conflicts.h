/* Classes whose winner hides a copy with other bytes. */
#pragma once

#include "classdb/read/reader.h"

struct conflict {
	const struct provider *winner;
	const struct provider *loser;
};

/* A zeroed list is empty. */
struct conflicts {
	struct conflict *items; /* by winner, loser, kind and name */
	size_t count;
	size_t capacity;
	struct providers providers; /* what the items point into */
};

#define _cleanup_conflicts_ _cleanup_(conflicts_release)

/* With RESOURCES, other files count too, but for those of which every jar has its own. */
int conflicts_find(const struct context *ctx, struct search_path *path, bool resources,
		   struct conflicts *out);
/* How many items from FIRST on are between the same two files, and of one kind. */
size_t conflicts_group_size(const struct conflicts *conflicts, size_t first);
void conflicts_release(struct conflicts *conflicts);

/* The lowest layer of an image that has no base: what it needs of this machine, and its user. */
#pragma once

#include "image/layers/layer.h"

#define USER_ID 65532
#define USER_TEXT "65532"
#define USER_HOME "/home/app"
/* At the end of a path, it leaves out what the directory holds. */
#define DIRECTORY_ALONE "/."

/* Adds the directories that a container needs, those above PREFIX, and the files that name the
 * user. */
int system_add_skeleton(struct layer *layer, const char *prefix);
/* Adds the file or the tree at PATH, and each link on the way there. EXCLUDED has no links. */
int system_add(const struct context *ctx, struct layer *layer, const char *path,
	       const struct strings *excluded);
/* Adds a link at the absolute PATH to PLACE in the tree at PREFIX, and the directories above it. */
int system_add_link(const struct context *ctx, struct layer *layer, const char *path,
		    const char *prefix, const char *place);

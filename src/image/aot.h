/* An image's AOT cache. Its profiles come from a run on the very runtime that it is for. */
#pragma once

#include "image/dump.h"

/* The cache cannot be had, or would change the program, and CAUSE says why. */
#define NO_AOT_CACHE (-EPROTOTYPE)

/* Leaves it in the dump, pinned. It fails as training_run() does, too. */
int aot_dump(struct image_dump *dump, const struct image_request *request, struct cause *cause);

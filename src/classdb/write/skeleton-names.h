/* The names that a file provides, when only its skeleton is at hand. */
#pragma once

#include "classdb/write/library.h"
#include "java/skeleton.h"

/* Fills in an empty LIBRARY, sorted, whose PATH is as it is to be stored. */
int library_of_skeleton(struct library *library, const char *path,
			const struct skeleton_source *source, struct cause *cause);

/* The files that an image's arguments, options, text files and classes name. */
#pragma once

#include "image/app/program.h"

/*
 * Fails if an OCI image would lack one, and gives it the directories of those that are yet to be
 * written. For a tree, those with absolute paths go into SYSTEM.
 */
int named_files_check(const struct image_request *request, const struct program *program,
		      struct strings *system);
/* The same for the absolute PATHS that its classes name. */
int named_paths_check(const struct image_request *request, const struct program *program,
		      const struct strings *paths, struct strings *system);

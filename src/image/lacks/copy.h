/* What a training run has looked for in its copy of the image, and what it has used of the JDK. */
#pragma once

#include "image/lacks/lacks.h"

/*
 * The run in the COPY has missed PATH, or has LISTED that directory. That is a lack if the way from
 * the original jar leads to more.
 */
int copy_check_path(struct lacks *lacks, const char *copy, const char *path, bool listed);
/* Fails if the image, which has its runtime by now, lacks one of the PLACES of the JDK at HOME. */
int copy_check_runtime(const struct program *program, const char *home,
		       const struct strings *places);

/* `jvmdb java`. */
#pragma once

#include "cds/exclusions.h"

/* Becomes java, with WORDS for arguments. DIRECTORY is the JDK, or NULL. It returns only errors. */
int launch_java(const struct context *ctx, const char *directory, const struct strings *words,
		exclusions_reader *read_exclusions);

/*
 * The libraries that a JDK finds near its home, as one of conda does. No link brings them, and the
 * system may lack them or have older ones.
 */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Adds the paths of those that the JDK at HOME has for the runtime at TOP, which may be itself. */
int outer_libraries_list(const char *home, const char *top, struct strings *paths);
/* Puts them into the runtime's lib/, where its java looks too. */
int outer_libraries_add(const struct context *ctx, const char *home, const char *top);

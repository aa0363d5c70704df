/* A JDK for a training run, in which what the program writes under java.home stays. */
#pragma once

#include "base/context.h"

/* Makes TOP act as the JDK at HOME. Its large files are links, so that takes next to no time. */
int shadow_jdk(const struct context *ctx, const char *home, const char *top);
/* Gives the runtime at TOP those settings and certificates of that JDK which it lacks. */
int shadow_settings(const struct context *ctx, const char *home, const char *top);

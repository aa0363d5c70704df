/* The packages of a JDK's own modules, which no class path can add to. */
#pragma once

#include "jdk/jdk.h"

/* Adds them as a.b, and sorts the list. */
int jdk_packages(const struct context *ctx, const struct jdk *jdk, struct strings *packages);

/* Sending a JDK's own jlink and jpackage through jvmdb, and undoing that. */
#pragma once

#include "jdk/files.h"

int jmods_wrap(const struct context *ctx, const struct jdk_place *place);
int jmods_unwrap(const struct context *ctx, const struct jdk_place *place);

/* Whether the file at PATH is a wrapper. */
bool is_wrapper(const char *path);
/* Whether the JDK at HOME, a path free of links, has one. */
bool is_wrapped(const char *home);

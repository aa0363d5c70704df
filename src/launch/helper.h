/* jvmdb's side of forward/protocol.h. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Reads the options of the JVM that its parent is about to start, and replies. */
int launch_helper(const struct context *ctx, const struct strings *arguments);

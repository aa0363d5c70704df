/* jvmdb's side of forward/protocol.h. */
#pragma once

#include "cds/exclusions.h"

/* Reads the request of its parent, which is a JVM or is about to start one, and replies. */
int launch_helper(const struct strings *arguments, exclusions_reader *read_exclusions);

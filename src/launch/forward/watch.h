/*
 * Telling jvmdb how a run went: when it exits, or once it has started up and proves to be long.
 * That is also when its recording ends.
 */
#pragma once

#include "launch/forward/exchange.h"

/* Does what REPLY asks, for a JVM that this thread has just created from the real LIBRARY. */
void watch_run(const struct installation *installation, void *library, const struct items *reply);

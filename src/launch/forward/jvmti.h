/* As much of JVMTI as the forwarding libjvm needs. */
#pragma once

#include "launch/forward/invocation.h"

/*
 * A local reference to the one object of exactly CLASS that is a root of the heap, as those are
 * that HotSpot keeps for itself; or NULL. It turns on no event, and leaves no environment behind.
 */
jobject jvmti_find_root(function_table *vm, jobject class);

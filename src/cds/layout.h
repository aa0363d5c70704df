/* The settings that HotSpot compares with those of the dump before it maps an archive. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Whether an option that sizes the heap may leave no room for compressed pointers. */
bool heap_is_large(const char *option);

/* Gives -ESTALE, and names the option that only one side has. */
int flags_differ(const char *dumped, const char *given, struct cause *cause);
/* Gives -ESTALE if a JVM with the options GIVEN refuses what one with DUMPED has made. */
int layout_compare(unsigned feature, const struct strings *dumped, const struct strings *given,
		   struct cause *cause);

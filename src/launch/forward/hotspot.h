/* What HotSpot tells debuggers and monitors of itself. LIBRARY is the real libjvm. */
#pragma once

#include <stdint.h>

/* The address of a static field of one of its C++ types, or NULL. */
void *hotspot_field(void *library, const char *type, const char *field);

/* How many classes have come from an archive, and how many have not. */
struct class_counters {
	const uint64_t *shared, *unshared;
};

/* Both are NULL under -XX:-UsePerfData. */
struct class_counters hotspot_class_counters(void *library);
/* In bytes. Only a Java thread may ask. */
uint64_t hotspot_largest_heap(void *library);

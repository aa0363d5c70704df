#include "launch/forward/hotspot.h"

#include <dlfcn.h>
#include <string.h>

/* The counters that jstat reads, which stay mapped until the process ends. */
struct counters {
	uint8_t magic[4];
	uint8_t byte_order, major_version, minor_version, accessible;
	int32_t used, overflow;
	int64_t modified;
	int32_t first, count;
};

struct counter {
	int32_t size, name_offset, vector_length;
	uint8_t type, flags, units, variability;
	int32_t value_offset;
};

enum {
	COUNTERS_VERSION = 2
};

static uint64_t exported_number(void *library, const char *name)
{
	const uint64_t *number = dlsym(library, name);

	return number ? *number : 0;
}

/* The table of fields ends with a nameless type. */
void *hotspot_field(void *library, const char *type, const char *field)
{
	char *const *table = dlsym(library, "gHotSpotVMStructs");
	uint64_t stride = exported_number(library, "gHotSpotVMStructEntryArrayStride");
	uint64_t type_at = exported_number(library, "gHotSpotVMStructEntryTypeNameOffset");
	uint64_t field_at = exported_number(library, "gHotSpotVMStructEntryFieldNameOffset");
	uint64_t address_at = exported_number(library, "gHotSpotVMStructEntryAddressOffset");

	for (char *entry = table && stride ? *table : NULL; entry && *(char **)(entry + type_at);
	     entry += stride)
		if (strcmp(*(char **)(entry + type_at), type) == 0 &&
		    strcmp(*(char **)(entry + field_at), field) == 0)
			return *(void **)(entry + address_at);
	return NULL;
}

/* The counter's address, or NULL. */
static const uint64_t *find_counter(const struct counters *counters, const char *name)
{
	const char *entry = (const char *)counters + counters->first;

	for (int32_t i = 0; i < counters->count; i++) {
		const struct counter *counter = (const void *)entry;

		if (counter->type == 'J' && strcmp(entry + counter->name_offset, name) == 0)
			return (const void *)(entry + counter->value_offset);
		entry += counter->size;
	}
	return NULL;
}

struct class_counters hotspot_class_counters(void *library)
{
	const struct counters *const *counters = hotspot_field(library, "PerfMemory", "_prologue");
	struct class_counters found = { 0 };

	if (counters && *counters && (*counters)->major_version == COUNTERS_VERSION)
		found = (struct class_counters){
			find_counter(*counters, "java.cls.sharedLoadedClasses"),
			find_counter(*counters, "java.cls.loadedClasses")
		};
	return found.shared && found.unshared ? found : (struct class_counters){ 0 };
}

uint64_t hotspot_largest_heap(void *library)
{
	int64_t (*max_memory)(void) =
		__extension__(int64_t(*)(void)) dlsym(library, "JVM_MaxMemory");

	return max_memory ? (uint64_t)max_memory() : 0;
}

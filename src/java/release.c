#include "java/release.h"

#include "base/array.h"

#define TRAITS(...) ((const enum trait[]){ __VA_ARGS__, NO_TRAIT })

/* A new release gets its row once tests/try-jdk passes on it. */
static const struct release {
	unsigned number;
	const enum trait *gained;
	const enum trait *lost;
} releases[] = {
	{ 11, .gained = TRAITS(JAR_INDEXES, STRICT_NESTS, SECURITY_MANAGER, STRIPS_UNUSED_TEXTS,
			       BINDS_INCUBATORS, KNOWN_LOCALE_FILTER) },
	{ 12, .lost = TRAITS(KNOWN_LOCALE_FILTER) },
	{ 12, .gained = TRAITS(UNSAFE_REFERENCES) },
	{ 13, .gained = TRAITS(DYNAMIC_ARCHIVES, STRIPS_NATIVE_DEBUG) },
	{ 14, .gained = TRAITS(IMAGE_VM_OPTIONS), .lost = TRAITS(BINDS_INCUBATORS) },
	{ 15, .gained = TRAITS(OWN_CLASS_POINTERS, WIDE_BASE_ARCHIVE, STRIPS_PARAMETERS),
	  .lost = TRAITS(STRICT_NESTS) },
	{ 16, .gained = TRAITS(STRONG_ENCAPSULATION, FINAL_IS_INCOMPATIBLE, CLEAN_CLASS_LISTS,
			       LISTED_LAMBDAS) },
	{ 17, .gained = TRAITS(KNOWN_LOCALE_FILTER, NEW_LANGUAGE_CODES) },
	{ 18, .gained = TRAITS(MANAGER_ON_REQUEST), .lost = TRAITS(JAR_INDEXES) },
	{ 21, .gained = TRAITS(ZIP_LEVELS), .lost = TRAITS(STRIPS_UNUSED_TEXTS) },
	{ 22, .gained = TRAITS(CHECKED_ENDIAN) },
	{ 24,
	  .gained = TRAITS(NATIVE_ACCESS_RULES, LISTED_CONSTANTS, PINNED_MODULES, REREADS_BY_LOADER,
			   EXPLICIT_MODULE_PATH),
	  .lost = TRAITS(SECURITY_MANAGER) },
	{ 25, .gained = TRAITS(AOT_CACHES, MOVABLE_MODULES, REREADS_AS_MARKED),
	  .lost = TRAITS(REREADS_BY_LOADER) },
	{ 26, .gained = TRAITS(PINNED_CODE_SOURCES), .lost = TRAITS(STRIPS_PARAMETERS) },
	{ 27, .gained = TRAITS(COMPACT_HEADERS) },
};

static bool is_among(const enum trait *traits, enum trait trait)
{
	while (traits && *traits != NO_TRAIT && *traits != trait)
		traits++;
	return traits && *traits == trait;
}

bool release_has(unsigned release, enum trait trait)
{
	bool has = false;

	for (size_t i = 0; i < ARRAY_SIZE(releases) && releases[i].number <= release; i++)
		has = is_among(releases[i].gained, trait) ||
		      (has && !is_among(releases[i].lost, trait));
	return has;
}

unsigned newest_release(void)
{
	return releases[ARRAY_SIZE(releases) - 1].number;
}

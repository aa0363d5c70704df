#include "cds/release.h"

#include "format/classlist.h"

#define OLD_LISTS CLASSLIST_LOADERS
#define NEWER_LISTS (OLD_LISTS | CLASSLIST_LAMBDAS | CLASSLIST_ORIGINS)
#define FULL_LISTS (NEWER_LISTS | CLASSLIST_CONSTANTS)
#define QUIET "-Xlog:cds*=off"

/* clang-format off */
static const struct release releases[] = {
	/* since, lists, by log, layers, aot, jar index, pins modules, rereading, security manager, quiet */
	{ 25, FULL_LISTS,  false, true,  true,  false, true,  REREADS_AS_MARKED,  MANAGER_NEVER,      QUIET ",aot*=off" },
	{ 24, FULL_LISTS,  false, true,  false, false, true,  REREADS_BY_LOADER,  MANAGER_NEVER,      QUIET },
	{ 18, NEWER_LISTS, false, true,  false, false, false, REREADS_BASE_ENTRY, MANAGER_IF_ALLOWED, QUIET },
	{ 16, NEWER_LISTS, false, true,  false, true,  false, REREADS_BASE_ENTRY, MANAGER_ALWAYS,     QUIET },
	{ 13, OLD_LISTS,   true,  true,  false, true,  false, REREADS_BASE_ENTRY, MANAGER_ALWAYS,     QUIET },
	{ 11, OLD_LISTS,   true,  false, false, true,  false, REREADS_BASE_ENTRY, MANAGER_ALWAYS,     QUIET },
};
/* clang-format on */

const struct release *release_of(unsigned feature)
{
	for (size_t i = 0; i < ARRAY_SIZE(releases); i++)
		if (feature >= releases[i].since)
			return &releases[i];
	return NULL;
}

/* The packages of a system: their jars, and what they declare of one another. */
#pragma once

#include "base/root.h"
#include "base/table.h"

enum relation {
	RELATION_DEPENDS,
	RELATION_SUGGESTS, /* or recommends, or enhances */
	RELATION_PROVIDES,
};

struct package {
	const char *name;
	size_t index;
	bool is_described; /* its relations are known */
	struct strings depends;
	struct strings suggests;
};

/* Its owner sets the root, and zeroes the rest. */
struct packages {
	const struct root *root;
	ARRAY(struct package *) all;
	struct table by_name;
	struct table providers; /* of each name that is provided */
	struct table owners;    /* of each jar, by the system's own path */
};

/* Whether PATH is that of a jar, or of a JNI library, which counts as one here. */
static inline bool packages_keep(struct span path)
{
	return span_ends_with(path, ".jar") ||
	       (span_ends_with(path, ".so") && span_has(path, "/jni/"));
}

/* Finds the package, or adds it. NULL is -ENOMEM. */
struct package *packages_add(struct packages *packages, struct span name);
/* These give 0 or -ENOMEM. PATH lacks its first slash. */
int packages_add_jar(struct packages *packages, struct package *package, struct span path);
int packages_relate(struct packages *packages, struct package *package, enum relation relation,
		    struct span name);
void packages_release(struct packages *packages);

/* Of the jar at a host's path, which may be NULL; or NULL. */
const struct package *packages_owner(const struct packages *packages, const char *path);
/*
 * Adds the host's paths, with no links, of the jars that are files and that KNOWN lacks, and sorts
 * them. Those paths then have an owner too. With DISTANCES, only declared packages count.
 */
int packages_list_jars(struct packages *packages, const uint8_t *distances,
		       const struct table *known, struct strings *jars);

/* How far one package is from another. What a dependency depends on is one further, and so on. */
enum distance {
	DISTANCE_OWN,
	DISTANCE_DEPENDS,
	DISTANCE_SUGGESTS,
	DISTANCE_INDIRECT,
	DISTANCE_UNDECLARED = UINT8_MAX,
};

/* Those of all packages from PACKAGE, by their indexes, for the caller to free. NULL is -ENOMEM. */
uint8_t *packages_distances(const struct packages *packages, const struct package *package);

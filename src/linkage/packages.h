/* The packages of a system: their jars, and what they declare of one another. */
#pragma once

#include "base/root.h"
#include "base/table.h"

enum relation {
	RELATION_DEPENDS,
	RELATION_SUGGESTS, /* or recommends, or enhances */
	RELATION_PROVIDES,
};

enum side {
	SIDE_BEFORE = 1,
	SIDE_AFTER = 2, /* the replacements */
	BOTH_SIDES = SIDE_BEFORE | SIDE_AFTER,
};

/* Some of a package's dependencies, of which any one will do. */
struct alternatives {
	size_t first, end;
};

struct package {
	const char *name;
	size_t index;
	bool is_described; /* its relations are known */
	char *version;     /* or NULL */
	unsigned runtime;  /* the oldest release of Java that it accepts, or 0 if it does not say */
	bool needs_runtime;              /* of whatever release */
	const struct package *successor; /* an upload that is to take its place, or NULL */
	struct strings depends;
	ARRAY(struct alternatives) alternatives; /* in their order */
	struct strings suggests;
	struct strings unread; /* the system's own paths of the files that may be scripts */
	struct strings
		scripts; /* pairs for its others: a path, and what start_script_read() gives */
};

struct packaged_mode {
	const struct package *package;
	mode_t mode;
};

/* Its owner sets the root, and zeroes the rest. */
struct packages {
	const struct root *root;
	ARRAY(struct package *) all;
	struct table by_name;
	struct table providers; /* of each name that is provided */
	struct table owners;    /* of each jar, by the system's own path */
	struct table modes; /* by absolute path, of the libraries and scripts that are on no disk */
	struct table
		contested; /* the places of a path that several packages have, by where it leads */
};

/* Finds the package, or adds it. NULL is -ENOMEM. */
struct package *packages_add(struct packages *packages, struct span name);
/* These give 0 or -ENOMEM. PATH lacks its first slash. */
int packages_add_jar(struct packages *packages, struct package *package, struct span path);
int packages_relate(struct packages *packages, struct package *package, enum relation relation,
		    struct span name);
/* Says that another package would have PATH, and has that file at ELSEWHERE. Both are absolute. */
int packages_contest(struct packages *packages, const char *path, const char *elsewhere);
/* Makes each of UPLOADS, which it borrows, the successor of the package of its name. */
int packages_upload(struct packages *packages, const struct packages *uploads);
void packages_release(struct packages *packages);

/* Whether a dependency on NAME leads to some package. */
bool packages_know(const struct packages *packages, struct span name);
/* Of the jar at a host's path, which may be NULL; or NULL. */
const struct package *packages_owner(const struct packages *packages, const char *path);
/*
 * Adds the host's paths, with no links, of the jars that are files and that KNOWN lacks, and sorts
 * them. Those paths then have an owner too. With DISTANCES, only declared packages count.
 */
int packages_list_jars(struct packages *packages, const uint8_t *distances,
		       const struct table *known, struct strings *jars);

static inline const struct package *package_on_side(const struct package *package, enum side side)
{
	return side == SIDE_AFTER && package->successor ? package->successor : package;
}

/* How far one package is from another. What a dependency depends on is one further, and so on. */
enum distance {
	DISTANCE_OWN,
	DISTANCE_DEPENDS,
	DISTANCE_SUGGESTS,
	DISTANCE_INDIRECT,
	DISTANCE_UNDECLARED = UINT8_MAX,
};

/*
 * Those of all packages from PACKAGE, by their indexes, for the caller to free. NULL is -ENOMEM.
 * One that was certain to be installed with it, and that uploads make optional, is undeclared.
 */
uint8_t *packages_distances(const struct packages *packages, const struct package *package,
			    enum side side);
/* The same for only those that are certain: they are neither suggested nor one of several. */
uint8_t *packages_certain(const struct packages *packages, const struct package *package,
			  enum side side);
/*
 * If several packages contest a path that leads to REAL, the host's path of the nearest one's file;
 * or NULL.
 */
const char *packages_nearest_place(const struct packages *packages, const uint8_t *distances,
				   const char *real);

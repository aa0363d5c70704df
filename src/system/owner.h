/* Which package owns a file, from the package manager's own lists. None of its programs runs. */
#pragma once

#include <limits.h>

#include "base/root.h"

enum package_manager {
	MANAGER_NONE, /* no package owns it */
	MANAGER_DPKG,
	MANAGER_PACMAN,
	MANAGER_APK,
	MANAGER_UNKNOWN, /* the lists cannot be read: rpm's are in use during a transaction */
};

struct owner {
	enum package_manager manager;
	char package[NAME_MAX + 1]; /* under dpkg, with any :ARCHITECTURE */
};

static inline bool owner_is_package(const struct owner *owner)
{
	return owner->manager != MANAGER_NONE && owner->manager != MANAGER_UNKNOWN;
}

/* PATH lacks its first slash. */
typedef int listed_fn(void *data, enum package_manager manager, struct span package,
		      struct span path);

/* Visits each path in the lists of one manager. Gives -ENOENT if the system has no such manager. */
int owners_walk(const struct root *root, enum package_manager which, listed_fn *visit, void *data);

/* Here and below, paths are the system's own, and the only failure is -ENOMEM. */
int owners_find(const struct root *root, const char *const *paths, size_t count,
		struct owner *owners);

/* Whether apk lists the JDK at HOME, a host path, in the place that jdk/apk.h tells of. */
int apk_owns_jdk(const char *home, bool *owned);

/* The file of rpm's database, or NULL. */
int owners_rpm_database(const struct root *root, const char **database);

/* An owner as the ledger keeps it: "none", "unknown", "pacman", "apk", or "dpkg" and a package. */
struct owner_note {
	char text[NAME_MAX + 16];
};

struct owner_note owner_note(const struct owner *owner);
/* Whether the owner in NOTE has certainly given PATH up, and no other package has taken it. */
int owner_has_let_go(const struct root *root, const char *note, const char *path, bool *let_go);

/* Whether dpkg has upgraded one of two packages of a JDK, and not yet the other. */
int owners_are_in_flux(const struct root *root, const struct owner *first,
		       const struct owner *second, bool *in_flux);

/* How far dpkg has got with a package, also in the middle of a run. */
#pragma once

#include "base/root.h"

enum dpkg_state {
	DPKG_UNKNOWN, /* the status file cannot be read */
	DPKG_GONE,    /* but for its conffiles, perhaps */
	DPKG_HALF_INSTALLED,
	DPKG_UNPACKED,
	DPKG_CONFIGURED,
};

struct dpkg_status {
	enum dpkg_state state;
	char version[256];
};

/* PACKAGE is NAME or NAME:ARCHITECTURE. The only failure is -ENOMEM. */
int dpkg_status_read(const struct root *root, const char *package, struct dpkg_status *status);

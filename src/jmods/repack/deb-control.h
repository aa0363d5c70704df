/* The control files of a .deb whose data has changed. */
#pragma once

#include "jmods/repack/tarball.h"

/* bin/.NAME with this suffix is the wrapper for a launcher that another package has. */
#define WRAPPER_SUFFIX ".wrapper"

struct deb_wrapping {
	bool needs_jvmdb;
	struct strings diverted; /* the names of such launchers */
};

/* Rewrites Installed-Size and md5sums, and adds the dependency and the diversions. */
int deb_control_update(struct tarball *control, const struct tarball *data,
		       const struct deb_wrapping *wrapping);

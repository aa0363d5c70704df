/* Reads what is installed on a system, for a query. Here rpm may be run, since no transaction is
 * on. */
#pragma once

#include "linkage/packages.h"

enum installed_detail {
	INSTALLED_JARS,
	INSTALLED_RELATIONS, /* as well */
};

/* Fills in PACKAGES, which has its root, from dpkg, pacman, apk and rpm. With FILES, which are the
 * host's, rpm is asked for all only if it owns one of them. */
int installed_read(const struct context *ctx, enum installed_detail detail,
		   const struct strings *files, struct packages *packages);

/* Runs this machine's rpm on the root's DATABASE. MODE is -qa or -qf. */
int rpm_query(const struct context *ctx, const struct root *root, const char *database,
	      const char *mode, const char *format, const struct strings *operands,
	      struct buffer *output);

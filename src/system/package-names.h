/* The packages that own files, for a query. Here rpm may be run, since no transaction is on. */
#pragma once

#include "linkage/packages.h"

/* A zeroed one is empty. */
struct package_names {
	struct table by_file;
};

#define _cleanup_package_names_ _cleanup_(package_names_release)

/* Looks FILES up, which are the host's absolute paths, and may be nested. KNOWN, unless NULL, is
 * asked first. */
int package_names_find(const struct context *ctx, const struct root *root,
		       const struct packages *known, const struct strings *files,
		       struct package_names *names);
/* Says that PACKAGE owns FILE, whatever is found later. It gives 0 or -ENOMEM. */
int package_names_add(struct package_names *names, const char *file, const char *package);
/* As a dependency spells it, or NULL if no package owns the file. */
const char *package_name_of(const struct package_names *names, const char *file);
void package_names_release(struct package_names *names);

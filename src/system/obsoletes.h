/* The packages that a package manager removes to install others, as when one is renamed. */
#pragma once

#include "linkage/packages.h"
#include "repo/repository.h"

/*
 * Adds to NAMES those of PACKAGES that UPLOADS make obsolete, unless the version of an upload that
 * is in the repository CURRENT does so too. That may be closed. It gives 0 or -ENOMEM.
 */
int obsoletes_find(const struct repository *uploads, const struct repository *current,
		   const struct packages *packages, struct strings *names);

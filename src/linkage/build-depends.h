/* Keeping the providers to what a source package has asked for, whatever else is installed. */
#pragma once

#include "linkage/libraries.h"

/*
 * Leaves the libraries with only the files that were given, and those of the packages NAMES and of
 * what those depend on. Of names with bars between them, the first that is there counts. No jar may
 * have been opened yet.
 */
int build_depends_restrict(struct libraries *libraries, const struct strings *names);

/* The names by which a jar loads its JNI libraries, and whether a new jar still finds them. */
#pragma once

#include "linkage/findings.h"
#include "linkage/scope.h"

/* Adds a finding for each library that the new jar, the subject of AFTER, may no longer load. */
int library_names_check(const struct scope *after, struct findings *findings);

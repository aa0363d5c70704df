/* The order of versions, as each package manager has it. */
#pragma once

#include "base/text.h"
#include "repo/package-format.h"

/* Less than zero if A is the older. Both are whole: [EPOCH:]VERSION[-RELEASE]. */
int version_compare(enum package_format format, const char *a, const char *b);
/* Whether VERSION meets a CONSTRAINT such as "<= 2", which may be empty or in brackets. */
bool version_meets(enum package_format format, const char *version, struct span constraint);

/* Linking every class of one subject. */
#pragma once

#include "linkage/scope.h"

/* Opens SCOPE, and checks. With ONLY, it is just those of the subject's classes that this marks.
 * FINDINGS is empty, and ends up settled. */
int check_subject(struct scope *scope, const bool *only, struct findings *findings);

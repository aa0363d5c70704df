/* Linking every class of one subject. */
#pragma once

#include "linkage/scope.h"
#include "linkage/users.h"

/* Opens SCOPE, and checks. With ONLY, it is just the classes that name one of those. FINDINGS is
 * empty, and ends up settled. */
int check_subject(struct scope *scope, const struct class_set *only, struct findings *findings);

/* Linking every class of one subject. */
#pragma once

#include "linkage/findings.h"
#include "linkage/users.h"

/* With ONLY, just the classes that name one of those. FINDINGS is empty, and ends up settled. */
int check_subject(struct scope *scope, const struct class_set *only, struct findings *findings);

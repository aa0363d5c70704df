/* Which programs the commands of packages start with java -jar. */
#pragma once

#include "linkage/scope.h"

/*
 * Whether a command of the subject's package does, or one of a package that depends on that. Adds
 * to BOOT the jars that such commands put on the boot class path.
 */
int commands_start_subject(const struct scope *scope, bool *answer, struct code_sources *boot);

/* The jars that the commands of packages name, and the programs that they start with java -jar. */
#pragma once

#include "linkage/scope.h"

/* Visits each script of PACKAGE, by the system's own path, with each name of start_script_read().
 */
int commands_visit(const struct packages *packages, const struct package *package,
		   int (*visit)(void *data, const char *command, const char *name), void *data);
/*
 * Whether a command of the subject's package does, or one of a package that depends on that. Adds
 * to BOOT the jars that such commands put on the boot class path.
 */
int commands_start_subject(const struct scope *scope, bool *answer, struct code_sources *boot);

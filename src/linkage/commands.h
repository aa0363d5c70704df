/* The jars that the commands of packages name, and the programs that they start with java -jar. */
#pragma once

#include "java/start-script.h"
#include "linkage/scope.h"

/* SCRIPT is the system's own path. */
typedef int script_word_fn(void *data, const char *script, enum script_word kind, const char *text);

/* Visits each word of each script of PACKAGE. */
int commands_visit(const struct packages *packages, const struct package *package,
		   script_word_fn *visit, void *data);
/*
 * Whether a command of the subject's package does, or one of a package that depends on that. Adds
 * to BOOT the jars that such commands put on the boot class path.
 */
int commands_start_subject(const struct scope *scope, bool *answer, struct code_sources *boot);

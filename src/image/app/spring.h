/*
 * A Spring Boot jar as a plain class path: one jar of the application's own classes, whose
 * Class-Path names the libraries in lib/. Its classes can then be archived, and its libraries
 * shipped once.
 */
#pragma once

#include "image/app/program.h"

/*
 * Sets *PLACE to that of the new jar, or to NULL if the jar of COMMAND is of another kind or has to
 * stay as it is. The files are made in the directory SCRATCH.
 */
int spring_lay_out(struct program *program, const struct java_command *command, const char *scratch,
		   const char **place);

/* Reads a java command, and copies into an image all the files that it leads to. */
#pragma once

#include "image/app/program.h"
#include "jdk/modules.h"

/* The program's files are open. SCRATCH is a directory to work in. */
int program_gather(struct program *program, const struct image_request *request,
		   const struct jdk_modules *jdk, const char *scratch);

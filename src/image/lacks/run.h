/* The files that a training run has used. Its trace has been read. */
#pragma once

#include "image/app/program.h"
#include "image/lacks/trace.h"

/* Marks what it has written outside its copy of the image, so that no later build ships that. */
void run_files_mark(const struct program *program, const struct trace *trace);
/*
 * Fails if the image would lack one. The run was in that COPY. An OCI image gets the directories
 * that the run has written into. The utilities and libraries of the system go into SYSTEM_FILES.
 */
int run_files_check(const struct image_request *request, const struct program *program,
		    const struct trace *trace, const char *copy, struct strings *system_files);

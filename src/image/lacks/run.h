/* The files that a training run has used. Its trace has been read. */
#pragma once

#include "image/app/program.h"
#include "image/lacks/trace.h"

/* What it has used beside the application. A zeroed one is empty. */
struct run_uses {
	struct strings system; /* the paths of utilities, shared libraries and what a tree reads */
	struct strings jdk;    /* the places of files in the JDK */
};

/* Marks what it has written outside its copy of the image, so that no later build ships that. */
void run_files_mark(const struct program *program, const struct trace *trace);
/* Where a run has been. */
struct run_site {
	const char *copy;      /* of the image */
	const char *jdk;       /* the home of its JDK */
	const char *user_home; /* or NULL if it had that of this machine's user */
};

/* Fails if the image would lack one. An OCI image gets the directories that the run has written
 * into. */
int run_files_check(const struct image_request *request, const struct program *program,
		    const struct trace *trace, struct run_site site, struct run_uses *uses);

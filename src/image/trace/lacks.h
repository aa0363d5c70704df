/*
 * The files that a program uses on this machine, and that its image would lack. A tree lacks what
 * lies beside the first jar and has not come along. An OCI image lacks the working directory too,
 * and the rest of this machine.
 */
#pragma once

#include "image/app/program.h"
#include "image/trace/trace.h"

/* These report each lack, and then fail. The run was in the COPY of the image. */
int lacks_check_run(const struct image_request *request, const struct program *program,
		    const struct trace *trace, const char *copy);
/* For an OCI image: of the files that --cmd names, and those that its text files do. */
int lacks_check_named(const struct image_request *request, const struct program *program);

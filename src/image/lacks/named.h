/* The files that an OCI image's arguments, options and text files name. */
#pragma once

#include "image/app/program.h"

/* Fails if the image would lack one. It gets the directories of those that are yet to be written.
 */
int named_files_check(const struct image_request *request, const struct program *program);

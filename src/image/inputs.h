/* What an image is made from, as one digest, by which --update knows that nothing has changed. */
#pragma once

#include "image/app/program.h"

/* The program's files have been copied, and nothing else is in the image yet. */
int image_inputs_digest(const struct image_request *request, const struct program *program,
			const char *launcher, struct digest *digest);

/* The archive of an image, which java uses wherever the image is. */
#pragma once

#include "image/settings.h"
#include "image/training.h"

/*
 * The program's runtime has been linked. TRAINING is empty if there was none. What the launcher
 * needs goes into SETTINGS.
 */
int image_archive_dump(const struct image_request *request, const struct program *program,
		       const struct training *training, struct settings *settings);
/* Has the LAUNCHER at TOP load the main class, with the archive if it has one. No code of it runs.
 */
int image_archive_verify(const struct program *program, const struct settings *settings,
			 const char *top, const char *launcher);

/* The user of an OCI image has none of the settings and the state that this machine's user has. */
#pragma once

#include "image/app/files.h"

/* The home of this machine's user, with no links, or NULL. The caller frees it. */
char *user_home_find(void);
/*
 * Makes HOME for a training run in the COPY of the image, and has ENVIRONMENT name it. It has what
 * --add puts into the image's, and what --exclude leaves to the running system.
 */
int user_home_make(const struct app_files *files, const char *copy, const char *home,
		   struct strings *environment);

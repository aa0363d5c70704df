/* The links that a package's script has update-alternatives make. */
#pragma once

#include "base/buffer.h"

/* The script is not run, so a link counts only if both absolute paths are spelled out. */
int alternatives_visit(struct span script,
		       int (*visit)(void *data, const char *link, const char *target), void *data);

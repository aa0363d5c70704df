/* A directory on a class path. */
#pragma once

#include <stdbool.h>

/*
 * Whether a class loader is certain to find no class under PATH now. It is not for a directory with
 * more names than a start can afford to look at. It gives 0 or -ENOMEM.
 */
int directory_is_classless(const char *path, bool *classless);

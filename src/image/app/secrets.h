/* What must not ship unasked, whatever its mode. */
#pragma once

#include <stdbool.h>

/* Says what is wrong with the file or the directory at PATH, or gives NULL. */
const char *secret_find(const char *path);
/*
 * Notes that training has written the file at PATH, which then must not ship until it is changed
 * again, or has made that directory.
 */
void secret_mark_trained(const char *path);
bool secret_is_trained(const char *path);

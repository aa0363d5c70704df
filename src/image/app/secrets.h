/* What must not ship unasked, whatever its mode. */
#pragma once

/* Says what is wrong with the file or the directory at PATH, or gives NULL. */
const char *secret_find(const char *path);
/* Has it object to the file at PATH, which training has written, until that is changed again. */
void secret_mark_trained(const char *path);

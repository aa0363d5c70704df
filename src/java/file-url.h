/* Paths as the JDK writes them in URLs. */
#pragma once

#include "base/buffer.h"

/* Whether PATH needs no escape in a URL. */
bool url_is_plain(const char *path);
/* Whether every part of every JDK, in any locale, makes the same URL of PATH. */
bool url_is_certain(const char *path);
/* That URL, for the caller to free, or NULL. */
char *url_of_path(const char *path);
/* Appends PATH as a relative URL. */
void url_encode(const char *path, struct buffer *out);
/* Appends TEXT with its escapes undone. False if one is malformed, or stands for a NUL. */
bool url_decode(struct span text, struct buffer *out);

/* The text that tells, where a JDK's jmods were, how to get them. */
#pragma once

#include "base/context.h"

/* It is not in jmods/, since tools take that directory for a sign that there are jmods. */
#define NOTICE_NAME "jmods.README"
/* That of refresh, which no package's can be in the way of or be mistaken for. */
#define LOCAL_NOTICE_NAME NOTICE_NAME ".local"

int notice_write(const struct context *ctx, const char *home, const char *name);

/* A copy of a jar with another manifest. */
#pragma once

#include "java/jar.h"

/* If it is, another manifest would void the signature. */
bool jar_is_signed(const struct zip *zip);

struct jar_edit {
	struct span manifest;
	/* If set, it gives an entry's new name, or an empty one to leave the entry out. */
	struct span (*rename)(struct span name);
};

/* Writes the new file PATH. The entries keep their order and their stored bytes. NAME is for
 * messages. */
int jar_write_edited(const struct context *ctx, const struct jar *jar, const char *name,
		     struct jar_edit edit, const char *path);

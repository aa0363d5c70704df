/*
 * A JDK's files as they will be once installed: gathered from several staging trees, and with links
 * resolved inside those trees and never on the host.
 */
#pragma once

#include "base/array.h"
#include "base/context.h"

enum {
	JDK_MAX_TREES = 62
};

struct jdk_place {
	const char *home;            /* a host path */
	const char *root;            /* or NULL */
	const struct strings *trees; /* or NULL */
};

struct jdk_files {
	char *home;            /* on the host: absolute, with no links */
	const char *inside;    /* the end of HOME: where the JDK is, or will be, installed */
	struct strings layers; /* the JDK's own tree comes first; "" is the host's root */
};

#define _cleanup_jdk_files_ _cleanup_(jdk_files_close)

int jdk_files_open(const struct context *ctx, const struct jdk_place *place,
		   struct jdk_files *files);
void jdk_files_close(struct jdk_files *files);

struct location {
	char *path; /* on the host, with no links */
	bool is_directory;
	bool outside; /* a link led out of the JDK */
	bool exposed; /* someone other than root can change it or the way there, found or not */
};

#define _cleanup_location_ _cleanup_(location_release)

/* NAME is relative to the JDK's home. These do not log, and threads may share FILES. */
int jdk_files_find(const struct jdk_files *files, const char *name, struct location *location);
/* Adds the names that the directory has in any tree, and sorts them. */
int jdk_files_list(const struct jdk_files *files, const char *name, struct strings *names);

static inline void location_release(struct location *location)
{
	free(TAKE_PTR(location->path));
}

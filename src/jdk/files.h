/*
 * A JDK's files as they will be once installed: gathered from several staging trees, and with links
 * resolved inside those trees and never on the host.
 */
#pragma once

#include "base/file.h"
#include "base/layers.h"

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

/* As layers_find(), layers_list() and mapping_open(), for a NAME below the JDK's home. */
int jdk_files_find(const struct jdk_files *files, const char *name, struct location *location);
int jdk_files_list(const struct jdk_files *files, const char *name, struct strings *names);
int jdk_files_map(const struct jdk_files *files, const char *name, struct mapping *file);

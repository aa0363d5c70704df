/* A link in progress, and the run of the stock tool once its jmods are settled. */
#pragma once

#include "base/scratch.h"
#include "java/module-finder.h"
#include "jmods/module/install.h"
#include "link/args.h"
#include "link/request.h"

struct link {
	const struct context *ctx;
	const struct link_request *request;
	struct link_args args;
	char *home;             /* of the JDK whose tool runs */
	struct strings aliases; /* where the user may think that the jmods are; the last is tried */
	struct install install; /* of the JDK whose modules are linked */
	struct finder path;     /* the user's, without the aliases */
	struct scratch scratch; /* open if jmods were rebuilt, or a runtime copied */
	char *jmods;            /* the directory to link from */
	char *java_home;        /* what makes the tool look there, or NULL */
	struct strings argv;
};

/* Fills in ARGV. */
int link_build_command(struct link *link);
/* Returns as link_run() does. */
int link_run_tool(struct link *link, struct buffer *output);

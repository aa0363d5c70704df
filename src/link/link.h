/* Runs the stock jlink or jpackage, on jmods that are rebuilt for the occasion if need be. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "jmods/module/launcher.h"

struct link_request {
	enum launcher_kind tool;
	const char *jdk;    /* as for jdk_open() */
	const char *target; /* the JDK whose modules to link, or NULL for the same */
	const char *root;   /* of the target, or NULL */
	bool installed;
	const struct strings *arguments;
};

/* Returns the tool's exit status. OUTPUT gets any output that was edited, to be printed. */
int link_run(const struct context *ctx, const struct link_request *request, struct buffer *output);

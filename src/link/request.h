/* What a user asks of jlink or jpackage. */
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
	/*
	 * The native linker need not strip as jlink does. It keeps all that reflection shows and
	 * the application's modules whole, and drops the texts that only debugging used.
	 */
	bool for_image;
};

/* Sending a JDK's own jlink and jpackage through jvmdb, and undoing that. */
#pragma once

#include "jdk/files.h"
#include "jmods/module/launcher.h"

enum stock_name {
	STOCK_USUAL,
	STOCK_LOCAL,
};

struct wrap_options {
	enum stock_name name;
	bool by_refresh; /* the wrappers say so, since rpm cannot be asked whose they are */
};

/* It wraps those of the launchers that are there, which must be at least one. */
int jmods_wrap(const struct context *ctx, const struct jdk_place *place,
	       struct wrap_options options);
int jmods_unwrap(const struct context *ctx, const struct jdk_place *place);

/* Whether the file at PATH is a wrapper. */
bool is_wrapper(const char *path);
bool is_wrapper_of_refresh(const char *path);
/* Whether the JDK at HOME, a path free of links, has one. */
bool is_wrapped(const char *home);
/* The path of the JDK's own launcher, wrapped or not, for the caller to free. NULL is -ENOMEM. */
char *stock_launcher_path(const char *home, const struct launcher *launcher);

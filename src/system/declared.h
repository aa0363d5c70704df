/* An application that the configuration declares, as its jars and its JDK are now. */
#pragma once

#include "cds/app.h"
#include "cds/cache/cache.h"
#include "system/system.h"

/* A zeroed one is closed. It must not move. */
struct declared {
	const struct application *application;
	struct java_command command;
	struct jdk jdk;
	struct app app;
	char *note; /* for the ledger */
	struct digest identity;
	struct digest attempt; /* of all else that decides whether a dump succeeds */
};

#define _cleanup_declared_ _cleanup_(declared_close)

/* Gives -EAGAIN, and says only in CAUSE what it waits for, if that is not installed yet. */
int declared_open(const struct system *system, const struct application *application,
		  struct declared *declared, struct cause *cause);
void declared_close(struct declared *declared);

/* The path of the marker that says why its dump failed, to free. NULL is -ENOMEM. */
char *declared_marker(const struct declared *declared, const struct cache *cache);

/* Opens the system's cache, with the configured limit. Gives -ENOENT unlogged if there is none. */
int system_cache_open(const struct system *system, enum cache_access access, struct cache *cache);

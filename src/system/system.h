/* A system as refresh finds it: where it is, what it is to have, and what was done to it. */
#pragma once

#include "classdb/write/index.h"
#include "system/config.h"
#include "system/ledger.h"

enum system_access {
	SYSTEM_READ,  /* nothing is written, not even a lock */
	SYSTEM_WRITE, /* no other refresh is at work while it is open */
};

struct system_request {
	const char *root; /* or NULL */
	enum system_access access;
	bool remove; /* the configuration is not read, and asks for nothing */
};

/* A zeroed one is closed. */
struct system {
	const struct context *ctx;
	struct system_request request;
	struct root root;
	struct config config;
	struct ledger ledger; /* closed if the configuration turns jvmdb off */
};

#define _cleanup_system_ _cleanup_(system_close)

int system_open(const struct context *ctx, const struct system_request *request,
		struct system *system);
void system_close(struct system *system);

/* Adds the paths, with no links, of what may be its JDKs, and sorts them. */
int system_list_jdks(const struct system *system, const struct context *ctx, struct strings *homes);

/* Whether PATTERN has the JDK at HOME, perhaps through a link. These three give 0 or -ENOMEM. */
int system_pattern_has_jdk(const struct system *system, const char *pattern, const char *home,
			   bool *has);
/* As apk_record_path(), for the system's own path of a JDK. */
int system_outer_record(const struct system *system, const char *home, char **record);
/* Gives the request for a directory the system's root, and the scope that is configured for it. */
int system_complete_index(const struct system *system, struct index_request *request);

/* Whether what the configuration does not ask for is known to be unwanted. */
static inline bool system_may_undo(const struct system *system)
{
	return !system->config.incomplete;
}

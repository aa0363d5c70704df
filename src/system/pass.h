/* One pass over a system, which only looks or also acts. This is what its three jobs share. */
#pragma once

#include "system/config.h"
#include "system/ledger.h"

enum health {
	HEALTH_CURRENT,
	HEALTH_STALE,   /* a pass that acts has mended it */
	HEALTH_PENDING, /* nothing can be done yet */
	HEALTH_FAILED,
};

struct finding {
	const char *job; /* "classdb", "jmods" or "cds" */
	char *subject;   /* a directory, a JDK or an application */
	enum health health;
	char *detail;
};

/* Set the first two fields, and zero the rest. */
struct pass {
	const struct context *ctx;
	bool act;
	struct root root;
	struct config config;
	struct ledger ledger;
	ARRAY(struct finding) findings;
	int64_t saved; /* bytes: the jmods that are gone, less their records */
};

#define _cleanup_pass_ _cleanup_(pass_release)

void pass_release(struct pass *pass);

int pass_note(struct pass *pass, const char *job, const char *subject, enum health health,
	      const char *format, ...) _printf_(5, 6);
/* Notes a failure if R is one, so that the pass can go on. Returns 0 or -ENOMEM. */
int pass_settle(struct pass *pass, const char *job, const char *subject, int r);

/*
 * Removes a directory that held only what was ours, and those above it likewise, unless a package
 * may own them. A package manager leaves such a directory behind.
 */
void pass_prune(const struct pass *pass, const char *host);
/* Whether it is certain that no package has the directory, though it is where packages install. */
bool pass_may_prune(const struct pass *pass, const char *host);

/* The jobs. Each keep function marks the deeds that it wants, and undo takes one that is not. */

int directories_keep(struct pass *pass);
int directories_undo(struct pass *pass, const struct deed *deed);
/* Writes the default search path: the directories that have a database now. */
int directories_publish(const struct pass *pass);

int jdks_keep(struct pass *pass);
/* Returns 1 if the deed must stay in the ledger. */
int jdks_undo(struct pass *pass, const struct deed *deed);

int applications_keep(struct pass *pass);
int applications_undo(struct pass *pass, const struct deed *deed);

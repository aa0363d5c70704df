/* One start of a JVM, while jvmdb decides about its archive. */
#pragma once

#include <time.h>

#include "cds/cache/store.h"
#include "cds/queue/job.h"
#include "launch/caller.h"
#include "launch/notes.h"
#include "launch/reply.h"

enum {
	/* A helper that gets nowhere for so long ends, even if no JVM is left to kill it.
	 */
	STUCK_SECONDS = 5
};

struct cds_launch {
	const struct jdk *jdk;
	const struct java_command *command;
	struct ext_jars *ext; /* with no jars yet, or NULL */
	struct reply *reply;  /* or NULL */
	exclusions_reader *read_exclusions;
	bool guest; /* the user has not asked for jvmdb, and the JDK is enabled */
};

struct run {
	struct context ctx;
	const struct cds_launch *launch;
	struct timespec start;
	struct exclusions exclusions;
	char *name;
	struct jar_memo memo;
	uint64_t read; /* bytes of jars that the memo did not have */
	struct app app;
	bool has_base;
	struct cache user;
	struct cache system;
	bool has_room; /* in the user's cache */
	struct digest key;
	struct history history;
	bool has_history;

	struct stored found;
	struct dump_job job;
	int log;       /* of the recording, or -1 */
	bool settled;  /* it has an archive, or one is on its way */
	bool pending;  /* its report is to start a dump that is waiting */
	bool is_late;  /* the JVM has gone on, and the jars are read for the next run */
	bool is_first; /* a guest has not seen it before */
	bool is_excluded;
	struct notes notes;
};

#define _cleanup_run_ _cleanup_(run_release)

/* Its own context passes messages on to CTX only under JVMDB_CDS_VERBOSE. */
struct run run_of(const struct context *ctx, const struct cds_launch *launch);
void run_release(struct run *run);

/* The program's name. It is never NULL. */
const char *run_name(struct run *run);
/* Tells the user and `cds list` why. WHAT is "no archive", say. */
void run_explain(struct run *run, const char *what, const char *why);

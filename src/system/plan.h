/*
 * What refresh would do to a system, as data. Making a plan writes nothing. status and --dry-run
 * print it, and refresh applies it.
 */
#pragma once

#include "system/system.h"

#define JOB_CLASSDB "classdb"
#define JOB_JMODS "jmods"
#define JOB_CDS "cds"
#define JOB_CONFIG "config"

enum health {
	HEALTH_CURRENT,
	HEALTH_STALE,   /* applying the plan mends it */
	HEALTH_PENDING, /* nothing can be done yet */
	HEALTH_FAILED,
	HEALTH_SKIPPED, /* it is not for jvmdb to touch */
};

enum action {
	ACTION_NONE,
	ACTION_ENTER, /* in the ledger: KIND, PATH and NOTE */
	ACTION_FORGET,

	ACTION_INDEX, /* PATH is a directory */
	ACTION_REMOVE_DATABASE,
	ACTION_PRUNE,   /* the directory if it is empty, and those above that NOTE's owner left */
	ACTION_PUBLISH, /* the default search path */

	ACTION_TIDY_JDK, /* PATH is a JDK: clear what a killed run left */
	ACTION_RESTORE,
	ACTION_RETIRE, /* the jmods that were restored */
	ACTION_WRAP,
	ACTION_UNWRAP,
	ACTION_RECORD,
	ACTION_STRIP,
	ACTION_UNSTRIP,
	ACTION_REMOVE_RECORD,
	ACTION_REMOVE_OUTER_RECORD, /* of a JDK that is gone; see jdk/apk.h */
	ACTION_REMOVE_NOTICE,
	ACTION_REMOVE_RESTORED, /* from what is left of a JDK */
	ACTION_MAKE_LOCAL,      /* give the record its local name */
	ACTION_REMOVE_LOCAL,    /* the local files that a package's have superseded */
	ACTION_PRUNE_JDK,
	ACTION_ENABLE,
	ACTION_DISABLE,

	ACTION_REMOVE_ARCHIVE, /* PATH is the file */
	ACTION_TRIM_CACHE,
	ACTION_CHECK_ARCHIVE, /* SUBJECT is an application: spare its runs from reading it whole */
	ACTION_DUMP,          /* these come after all the rest; see system/dumps.h */
};

struct step_options {
	bool local; /* new files in a JDK get their local names */
	bool no_notice;
	bool no_debug;    /* for a strip */
	bool owned;       /* a package has the JDK's original jmods */
	bool keep_record; /* it is not ours to replace or remove */
};

/* A step whose action fails ends those of its job and subject. */
struct step {
	const char *job;
	char *subject; /* a directory, a JDK or an application */
	enum health health;
	char *detail;  /* NULL for housekeeping, which is not shown */
	bool unlogged; /* it has failed, and only DETAIL says why */

	enum action action;
	enum ledger_kind kind;
	char *path; /* the system's own */
	char *note;
	struct step_options options;
};

/* In bytes. */
struct footprint {
	int64_t saved; /* the jmods that are gone, less their records */
	int64_t databases;
	int64_t records; /* the others */
	int64_t archives;
};

/* A zeroed one is empty. A failed allocation is remembered, as in a buffer. */
struct plan {
	ARRAY(struct step) steps;
	struct footprint footprint;
	bool failed;
};

#define _cleanup_plan_ _cleanup_(plan_release)

void plan_release(struct plan *plan);
/* Moves the steps of OTHER to the end of PLAN. */
void plan_take(struct plan *plan, struct plan *other);
bool plan_has(const struct plan *plan, enum health health);
bool plan_has_action(const struct plan *plan, enum action action);

/* What a run of steps is about. */
struct topic {
	struct plan *plan;
	const char *job;
	const char *subject;
	const char *path; /* for the steps, or NULL */
};

/* Adds a step, with copies of its texts. FORMAT is NULL for housekeeping. */
void plan_add(const struct topic *topic, struct step step, const char *format, ...) _printf_(3, 4);
#define plan_note(topic, state, ...) \
	plan_add(topic, (struct step){ .health = (state) }, __VA_ARGS__)
#define plan_mend(topic, what, ...) \
	plan_add(topic, (struct step){ .health = HEALTH_STALE, .action = (what) }, __VA_ARGS__)
void plan_quietly(const struct topic *topic, enum action action);
void plan_enter(const struct topic *topic, enum ledger_kind kind, const char *note);
void plan_forget(const struct topic *topic, enum ledger_kind kind);
/* Notes a failure that has been logged, if R is one, so that the rest can go on. */
void plan_settle(const struct topic *topic, int r);

/* Each job adds its steps. One thing's failure is a step too, so these give only -ENOMEM. */
int plan_directories(const struct system *system, struct plan *plan);
int plan_jdks(const struct system *system, struct plan *plan);
int plan_switches(const struct system *system, struct plan *plan);
int plan_settings(const struct system *system, struct plan *plan);
int plan_archives(const struct system *system, struct plan *plan);

static inline int plan_status(const struct plan *plan)
{
	return plan->failed ? -ENOMEM : 0;
}

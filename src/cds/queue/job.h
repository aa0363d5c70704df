/*
 * A dump that a run may lead to. It is described as the run starts, comes back with the run's
 * report, and waits in the cache until it is made. All along it is a list of NAME=VALUE fields. It
 * has none of the command's options but those that the dump needs.
 */
#pragma once

#include "cds/cache/history.h"

/* What the forwarding libjvm adds. */
struct run_report {
	uint64_t recorded;  /* the held files have its recording */
	uint64_t cut_short; /* that was ended before the run was */
	uint64_t is_long, is_running;
	uint64_t heap;             /* the most that it may take, in bytes */
	uint64_t shared, unshared; /* its classes, or zeros if it is not known */
	bool is_first_process;     /* of a container, which the helper adds */
};

/* A zeroed one is empty. It must not move once it is open. Each number is as wide as a field's. */
struct dump_job {
	char *name; /* of the program */
	char *jdk_home;
	uint64_t main_kind;
	struct java_command command;
	struct ext_jars ext;
	uint64_t keeps_class_path;

	struct digest key;      /* of its history */
	struct digest identity; /* as for a static archive, with its ext jars */
	struct digest stamp;    /* its app_stat_digest() */
	uint64_t kind;
	uint64_t
		kind_is_fixed; /* the user asked for it, so only a static archive takes its place */
	uint64_t dumps;        /* as many as its history had when the run started */

	/* The archive that the run uses, or NULL, with its kind and the digest of its class list.
	 */
	char *archive;
	uint64_t archive_kind;
	struct digest archive_list;

	struct run_report report;
	struct lesson lesson;
	uint64_t tries; /* how many dumps were started in the background */
	char *why;      /* it is left pending, or NULL */

	/* These two are not among the fields. */
	struct jdk jdk;
	struct app app;
};

#define _cleanup_dump_job_ _cleanup_(dump_job_release)

/* Fills in what follows from its kind and from APP, which is exact and has an absolute class path.
 */
int dump_job_describe(struct dump_job *job, const struct app *app, const char *name);
int dump_job_write(const struct dump_job *job, struct strings *fields);
int dump_job_read(struct dump_job *job, const struct strings *fields);
void dump_job_release(struct dump_job *job);

/* Opens its application, anew if need be, and brings its identity and its stamp up to date. */
int dump_job_open(struct dump_job *job, const struct cache *cache, struct cause *cause);

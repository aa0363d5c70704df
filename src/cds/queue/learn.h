/* Turning the recording of a run into an archive, or into a better one than it had. */
#pragma once

#include "cds/cache/history.h"
#include "cds/dump/recording.h"
#include "cds/record.h"

/* What is to come of a run. It borrows all that it points to. */
struct archive_order {
	const struct cache *cache;
	const struct app *app;
	const char *name; /* of the program */
	struct digest key;
	enum jsa_kind kind;
	bool kind_is_fixed; /* the user asked for it, so no other takes its place */
	/* The archive that the run uses, with its record, or NULL. */
	const char *archive;
	const struct cds_record *record;
	struct history history; /* as the run found it */
};

/* A zeroed one is empty. It must not move. */
struct next_dump {
	struct ext_jars ext;
	struct app with_ext;
	const struct app *app; /* the order's, or that one */
	struct lesson lesson;
	enum jsa_kind kind;
	struct buffer list; /* empty if the archive is good enough */
};

#define _cleanup_next_dump_ _cleanup_(next_dump_release)

/* Gives -ENODATA if the run teaches nothing, as one that never reached its main class does. */
int next_dump_read(const struct archive_order *order, const struct recording *recording,
		   struct next_dump *next);
void next_dump_release(struct next_dump *next);

/* Keeps what the new archive at PATH was made from, and removes those that it replaces. */
int next_dump_keep(const struct context *ctx, const struct archive_order *order,
		   const struct next_dump *next, const char *path);

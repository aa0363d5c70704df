/* The record beside an archive: what its classes came from. See jvmdb-cds-record(5). */
#pragma once

#include "cds/app.h"

#define RECORD_SUFFIX ".jvmdb"

enum {
	NO_JAR = -1
};

struct recorded_jar {
	struct jar_identity id; /* a record of version 1 leaves its content zero */
	bool shared;            /* the archive has classes of it */
};

/* A zeroed one is empty. */
struct cds_record {
	enum jsa_kind kind;
	char *main;
	/* These three are for `cds list`, and a record of version 1 leaves them empty. */
	char *name;
	struct digest history_key;
	uint64_t classes; /* how many the dump loaded */
	char *jdk_home;
	unsigned jdk_feature;
	struct digest jdk_fingerprint;
	struct strings shaping;
	struct strings layout;
	ARRAY(struct recorded_jar) jars;
	/*
	 * For each entry of the archive's path table, the index of its jar, or NO_JAR. With none,
	 * the layout is unknown, and the archive serves only jars whose app_paths_digest() is this.
	 */
	ARRAY(int) slots;
	struct digest paths_digest;
	/* Of the class list or the training arguments that it was made from. */
	struct digest class_list_digest;
	/* Of the archive, and of the one that a rebind is replacing, which has the same classes. */
	struct digest archive_digest;
	struct digest previous_archive_digest;
	/* In a cache, the stat_digest() that the archive had when its digest was last checked. */
	struct digest checked_stat_digest;
};

#define _cleanup_cds_record_ _cleanup_(cds_record_release)

/* Fills in all that comes from the application. */
int cds_record_describe(struct cds_record *record, const struct app *app, enum jsa_kind kind);
/* Both take the path of the archive. Loading gives -ENOENT if there is no record. */
int cds_record_load(struct cds_record *record, const char *archive, struct cause *cause);
int cds_record_save(const struct context *ctx, const struct cds_record *record,
		    const char *archive);
void cds_record_release(struct cds_record *record);

bool cds_record_covers(const struct cds_record *record, struct span archive);
/*
 * The application's jar for the record's jar number INDEX, or NULL. The class path may have more
 * jars at its end than were archived.
 */
const struct closure_jar *cds_record_jar(const struct cds_record *record, const struct app *app,
					 size_t index);
/* Gives -ESTALE unless the application's jars are the recorded ones. */
int cds_record_match(const struct cds_record *record, const struct app *app, struct cause *cause);

/* Whether its archive would give classes their old CodeSource after a move of their jars. */
static inline bool cds_record_pins_jars(const struct cds_record *record)
{
	return record->kind == JSA_AOT && release_has(record->jdk_feature, PINNED_CODE_SOURCES);
}

/* lib/jmod_resources in memory, and its SQLite form. jmod_resources(5) describes the file. */
#pragma once

#include "base/atomic.h"
#include "jmods/record/pieces.h"

enum {
	/* A whole entry of up to this size shares a frame with others. */
	PACK_MAX_ENTRY = 4 << 20,
	PACK_MAX_SIZE = 8 << 20,
	PACKS_MAX_SIZE = 1 << 30,
};

struct recorded_module {
	/* Its entries are only those that are not simply resources of the image. */
	struct module rows;
	struct digest image_digest;
	struct buffer layout; /* if the rows are ordered */
};

/* A zeroed one is empty. */
struct record {
	ARRAY(struct recorded_module) modules; /* sorted by name */
	ARRAY(struct buffer) packs;            /* of a loaded record: what FORM_WHOLE points into */
	struct piece_table *pieces;            /* of a loaded record that has any */
	/* Set first, to load no layout and no whole entry. Such a record can rebuild nothing. */
	bool is_outline;
};

#define _cleanup_record_ _cleanup_(record_release)

/* Fails as sql_open() does, with the text in CAUSE. */
int record_load(const struct install *install, struct record *record, struct cause *cause);
int record_save(const struct install *install, const struct record *record,
		const struct lock *lock);
void record_release(struct record *record);

/* Returns NULL if there is none. */
const struct recorded_module *record_find(const struct record *record, const char *name);
/* Whether it keeps names and digests only. */
bool record_is_lean(const struct record *record);
/* Whether it leaves out any debug information. */
bool record_omits_debug(const struct record *record);
/* Whether it stores a file of debug information that is not installed. */
bool record_holds_debug(const struct install *install, const struct record *record);
/* Tells what it leaves out, if anything. */
void record_log_omissions(const struct install *install, const struct record *record,
			  enum log_level level);

/* Whether this user, in this environment, gets archives at all. */
#pragma once

#include "cds/exclusions.h"
#include "cds/flags.h"
#include "format/jsa.h"

/* What JVMDB_CDS asks for: a kind of archive, or one of these. */
enum {
	MODE_AUTO = JSA_AOT + 1,
	MODE_OFF = -1,
	MODE_UNKNOWN = -2,
};

int cds_mode(void);

/* Fails if no archive is used, whatever the program. It fills in EXCLUSIONS. */
int caller_check(exclusions_reader *read_exclusions, struct exclusions *exclusions,
		 struct cause *cause);
/* Fails also if none is made, and says which of the two in a sentence. It writes nothing, and gives
 * -ETIMEDOUT if the cache hangs. */
int caller_explain(exclusions_reader *read_exclusions, struct cause *cause);

/* The proof that a record gives a jmod back. PATHS is as for record_make(). */
#pragma once

#include "jmods/source/source.h"

/*
 * Rebuilds every entry of each module and compares it with the jmod, less the debug information
 * that the record says it leaves out. A lean record has only to be of these very files, and to
 * rebuild.
 */
int prove_jmods(const struct source *source, const struct strings *paths);

/* Whether the record was made from exactly these files. */
int record_is_of(const struct install *install, const struct record *record,
		 const struct strings *paths, bool *same);

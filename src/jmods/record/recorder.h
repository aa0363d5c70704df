/* Makes a record, by comparing each jmod with what is installed. */
#pragma once

#include "jmods/record/record.h"

enum record_mode {
	RECORD_FULL,     /* the jmods can be had back byte for byte */
	RECORD_NO_DEBUG, /* likewise, but for debug information that only they hold */
	RECORD_LEAN,     /* names and digests only */
	/* For an image that jlink has just made: what its options removed or changed stays so. */
	RECORD_IMAGE,
	/* For use at once: every entry, but not the jmods' own bytes, which take long to match. */
	RECORD_ENTRIES,
};

/*
 * JMODS has a path for each module of the image, in order, and "" for a module with no jmod. It
 * must outlive the record, which leaves large entries where they are until it is saved.
 */
int record_make(const struct install *install, enum record_mode mode, const struct strings *jmods,
		struct record *record);

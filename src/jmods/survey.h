/* Makes a record, by comparing each jmod with what is installed. */
#pragma once

#include "jmods/record.h"

enum survey_mode {
	SURVEY_FULL, /* the jmods can be had back byte for byte */
	SURVEY_LEAN, /* names and digests only */
	/* For an image that jlink has just made: what its options removed or changed stays so. */
	SURVEY_IMAGE,
};

struct survey {
	const struct install *install;
	enum survey_mode mode;
	/* A path for each module of the image, in order. "" stands for a module with no jmod. */
	const struct strings *jmods;
	bool entries_only; /* saves time where nobody will want the jmods' own bytes */
};

int survey_run(const struct survey *survey, struct record *record);

/* Writes a source's modules as jmod files, into a directory that nobody reads yet. */
#pragma once

#include "jmods/source/source.h"

enum rebuild_form {
	REBUILD_ORIGINAL, /* deflated, to the original bytes where the source knows them */
	REBUILD_STORED,
	/* Stored, unless jlink would hash the file: the fastest that links the very same image. */
	REBUILD_FOR_LINK,
};

struct rebuild {
	const struct source *source;
	const char *directory;
	enum rebuild_form form;
	const struct strings *modules; /* sorted, or NULL for all */
	bool durable;
};

struct rebuild_result {
	bool original;    /* every file is known to have the original's bytes */
	bool substituted; /* an installed file was taken as it is now, or left out */
};

/* RESULT may be NULL. */
int rebuild_run(const struct rebuild *rebuild, struct rebuild_result *result);

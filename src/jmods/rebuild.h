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

/* ORIGINAL, unless NULL, learns whether every file is known to have the original's bytes. */
int rebuild_run(const struct rebuild *rebuild, bool *original);

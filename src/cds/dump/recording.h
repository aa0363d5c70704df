/*
 * What a run tells of the classes that it loads. HotSpot's own list has those of the built-in
 * loaders and the lambdas, and its log has where each class came from.
 */
#pragma once

#include "cds/app.h"

/* The paths of the two files. */
struct recording {
	char *list;
	char *log;
};

/* A zeroed one is empty. */
struct recorded {
	struct strings lines;  /* a class list with no ids, sorted */
	struct strings missed; /* those of its classes that came from no archive */
	/* How many classes were loaded. A hidden one is among the unshared too. */
	size_t shared, unshared, hidden;
};

#define _cleanup_recording_ _cleanup_(recording_release)
#define _cleanup_recorded_ _cleanup_(recorded_release)

/* Adds the options that have a run write the files, and no more. */
int recording_options(const struct recording *recording, const struct app *app,
		      struct strings *options);
/* The run may still be going. */
int recording_read(const struct recording *recording, const struct app *app, struct recorded *out);
/* Appends the whole lines of one of the files. */
int recording_load(const char *path, struct buffer *text);

void recording_release(struct recording *recording);
void recorded_release(struct recorded *recorded);

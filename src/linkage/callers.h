/* Whether anything calls the methods that classes cannot run: any jar, or the JDK itself. */
#pragma once

#include "linkage/loader.h"

/* The calls of the jars that have been read anyway. Threads may share it. */
struct callers {
	const struct loader *loader; /* of the side after any replacements */
	pthread_mutex_t mutex;
	struct table by_path;
};

/* Its classes are parsed. */
int callers_note(struct callers *callers, const struct subject *subject);
/* Settles each finding that has an open call. It may read other jars, and the JDK. */
int callers_settle(struct callers *callers, struct findings *findings);
void callers_release(struct callers *callers);

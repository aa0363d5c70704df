/*
 * What the agent asks of the databases. Threads may share a lookup, and it makes no JNI call.
 *
 * Once a database is found wrong, it says so once, and from then on answers that any jar of the
 * path may hold any name: slow as a class path, but never stale.
 */
#pragma once

#include "base/mutex.h"
#include "classdb/read/reader.h"

struct lookup {
	const struct context *ctx;
	unsigned release;           /* of the running JDK */
	struct strings directories; /* absolute */
	pthread_mutex_t mutex;      /* guards what follows */
	struct search_path path;
	struct context quiet_ctx; /* passes on only the first complaint */
	bool complained;
	bool stale;
	struct strings all_jars; /* listed once it is stale */
	void *checked;           /* a tree of the recorded files that are known to be unchanged */
};

void lookup_init(struct lookup *lookup, const struct context *ctx, unsigned release);
/* Appends the search path TEXT, or the default one if that is NULL. */
int lookup_add(struct lookup *lookup, const char *text);

/* Adds the first LIMIT jars that may hold the entry or directory NAME, the winner first. */
int lookup_jars(struct lookup *lookup, const char *name, size_t limit, struct strings *jars);
int lookup_all_jars(const struct lookup *lookup, struct strings *jars);

/* Fills an empty list with the JNI libraries of CLASS, the winner first. */
int lookup_natives(struct lookup *lookup, const char *class, struct providers *libraries);
/* Whether the file is still what was indexed. */
bool lookup_unchanged(struct lookup *lookup, const struct recorded_file *record);

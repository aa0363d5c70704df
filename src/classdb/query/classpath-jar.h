/* One jar of a closure. It holds no descriptor, since a closure may have thousands. */
#pragma once

#include "classdb/read/reader.h"
#include "java/jar.h"

struct classpath_jar {
	char *path;
	struct identity identity;
	uint64_t rank;
	struct zip zip;
	struct jar_entries entries;
	/* The class or service file that brought it in, and the class that needed that; or NULL. */
	char *reason;
	const char *needed_by;
	ARRAY(const struct classpath_jar *) uses;
};

void classpath_jar_free(struct classpath_jar *jar);
DEFINE_CLEANUP(struct classpath_jar *, classpath_jar_free)
#define _cleanup_classpath_jar_ _cleanup_(classpath_jar_freep)

/* Opens the jar at PATH, which must be as RECORD says if that is given. */
int classpath_jar_open(const struct context *ctx, const char *path,
		       const struct recorded_file *record, unsigned release,
		       struct classpath_jar **out);
/* Puts an entry's bytes in OUT. Returns 1, or 0 if there is no such entry. */
int classpath_jar_read(const struct context *ctx, const struct classpath_jar *jar, struct span name,
		       struct buffer *out);
/* Notes that JAR needs OTHER. */
int classpath_jar_use(struct classpath_jar *jar, const struct classpath_jar *other);

/*
 * The places where classes are looked for after the JDK, in order. They make up the policy: as
 * loaded, with jars and databases in the JVM's order; or the best provider, for proposing one.
 */
#pragma once

#include "linkage/libraries.h"

enum stage_kind {
	STAGE_JARS,      /* the first of a list that has the class */
	STAGE_DATABASES, /* their winner, as in ext directories */
	STAGE_SUBJECT,   /* the jar under examination, and then its Class-Path */
	STAGE_BEST,      /* of all providers, the one that suits the subject */
};

struct stage {
	enum stage_kind kind;
	struct code_sources jars;
	struct table classes; /* the first of those jars to have each */
};

/* Its owner sets the libraries, which must outlast it, and zeroes the rest. */
struct loader {
	struct libraries *libraries;
	ARRAY(struct stage) stages;
};

#define _cleanup_loader_ _cleanup_(loader_release)

/* These append, and give 0 or -ENOMEM. */
int loader_add_stage(struct loader *loader, enum stage_kind kind);
int loader_add_jar(struct loader *loader, struct code_source *jar);
/* The same for the jar or directory at PATH, which it opens. */
int loader_add_file(struct loader *loader, const char *path, struct code_source **out);
void loader_release(struct loader *loader);

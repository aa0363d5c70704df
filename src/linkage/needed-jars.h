/* The jars that some classes need: all that their constant pools and their services lead to. */
#pragma once

#include "linkage/walk.h"

struct needed_jar {
	const struct code_source *source;
	uint64_t rank;
	/* The class or service file that brought it in, and the class that needed that; or NULL. */
	char *reason;
	char *needed_by;
	struct code_sources uses;
};

/* A zeroed one is closed. It must not move. */
struct needed_jars {
	struct loader loader;
	struct scope scope;              /* its needs are the classes that were reached */
	ARRAY(struct needed_jar *) jars; /* they end up in an order that keeps every winner */
	size_t given;                    /* how many of those were given */
	struct strings offered; /* the services that some jar of the path provides, sorted */
};

#define _cleanup_needed_jars_ _cleanup_(needed_jars_release)

enum given_place {
	GIVEN_FIRST,
	GIVEN_LAST, /* the path wins over them, as ext directories do */
};

/* Starts from the jars and directories at the paths GIVEN. More can be asked of the scope. */
int needed_jars_open(struct needed_jars *needed, struct libraries *libraries,
		     const struct strings *given, enum given_place place);
/* Follows all that was asked for, and all their classes; with SERVICES also to their providers. */
int needed_jars_complete(struct needed_jars *needed, bool services);
void needed_jars_release(struct needed_jars *needed);

/* Keeps a class database current. */
#pragma once

#include "base/root.h"
#include "classdb/read/schema.h"

struct index_request {
	const char *database;
	/* Either all the libraries of a directory, or these files and those that it has already. */
	const char *directory;
	const struct strings *files;
	const struct root *root; /* if given, links among the libraries resolve inside it */
	/* A database keeps its scope, but for what is dropped from that and then added. */
	struct index_scope dropped, added;
	bool force;           /* read every library again, even if none has changed */
	bool strict;          /* a bad library is an error */
	bool rebuild_follows; /* for a check: if it is stale, that will report the bad libraries */
};

/*
 * Adds each difference between the database and its libraries to CHANGES, as a line of text. It
 * takes no lock, so it works without write permission and leaves the directory's mtime alone.
 */
int index_check(const struct context *ctx, const struct index_request *request,
		struct strings *changes);
/* A database that is current is not touched. */
int index_update(const struct context *ctx, const struct index_request *request, bool *was_current);

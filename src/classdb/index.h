/* Keeps a class database current. */
#pragma once

#include "jdk/root.h"

struct index_request {
	const char *database;
	/* Either all the libraries of a directory, or these files and those that it has already. */
	const char *directory;
	const struct strings *files;
	const struct root *root; /* if given, links among the libraries resolve inside it */
	bool force;              /* read every library again, even if none has changed */
	bool strict;             /* a bad library is an error */
	/* If given, nothing is written, and each difference is added here as a line of text. */
	struct strings *changes;
};

/* Returns 0 if the database was current, or 1 if it was not. */
int index_update(const struct context *ctx, const struct index_request *request);

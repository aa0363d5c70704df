/* Keeps a repository's database current. Only a helper links this, since it needs libarchive. */
#pragma once

#include "repo/save.h"

struct repo_request {
	const char *database;
	const struct strings
		*inputs; /* package files, and directories that have them at any depth */
	enum repository_use use;
	unsigned part, part_count; /* it takes only that share of the files, counted from 1 */
	bool strict;               /* a bad package is an error */
};

/* A database that is current is not touched. */
int repo_index(const struct context *ctx, const struct repo_request *request);

/* The system that a query is about: this one, the one under --root, or the one that --repo holds.
 */
#pragma once

#include "cli/cli.h"
#include "system/installed.h"
#include "system/repo-system.h"

#define FLAG_REPO                                                                \
	{                                                                        \
		"repo", 0, "DB", "ask a repository's database, not this machine" \
	}

/* A zeroed one is closed. It must not move. */
struct queried {
	struct root root;
	struct repo_system repo;
};

#define _cleanup_queried_ _cleanup_(queried_close)

int queried_open(const struct invocation *call, struct queried *queried);
/* Adds the databases of a repository, or else does what add_search_path() does. */
int queried_add_path(const struct invocation *call, const struct queried *queried,
		     struct search_path *path);
/* Fills in PACKAGES. DETAIL and FILES are as installed_read() takes them. */
int queried_packages(const struct context *ctx, const struct queried *queried,
		     enum installed_detail detail, const struct strings *files,
		     struct packages *packages);
/* Gives RESULT, unless a repository's database has turned out to be damaged. */
int queried_conclude(const struct context *ctx, const struct queried *queried, int result);
void queried_close(struct queried *queried);

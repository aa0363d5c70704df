/* Findings that are known, in the manner of lintian's overrides. */
#pragma once

#include "linkage/findings.h"

/* [WHO:] KIND [TARGET [CLASS]]. A part that is left out is empty, and matches all. */
struct override {
	const char *file;
	size_t line;
	struct span who, kind, target, class;
	bool is_used;
};

/* The line by which a file says that it lists what is absent too. */
#define OVERRIDES_COMPLETE "no-optional"

/* A zeroed one is empty. */
struct overrides {
	ARRAY(struct override) all;
	bool is_complete;
	struct strings texts;
	struct table by_target; /* those whose target has no wildcard, and under "" the others */
};

#define _cleanup_overrides_ _cleanup_(overrides_release)

/* Adds those of the file at PATH, which must outlast them. */
int overrides_read(const struct context *ctx, const char *path, struct overrides *overrides);
/* PACKAGE owns the finding's jar, or is NULL. JAR is that jar's path on its own system. */
bool overrides_match(struct overrides *overrides, const struct finding *finding,
		     const char *package, const char *jar);
/* The line that would match FINDING, for the caller to free; or NULL. */
char *override_of(const struct finding *finding, const char *package);
void overrides_release(struct overrides *overrides);

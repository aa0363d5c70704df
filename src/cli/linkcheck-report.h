/* What linkcheck and transition print. */
#pragma once

#include "cli/linkage.h"
#include "linkage/ignore.h"

/* Its owner sets the first two, and zeroes the rest. */
struct report {
	struct overrides *overrides;
	enum verdict shown; /* the mildest */
	const struct root *root;
	struct package_names packages;
};

struct owned_finding {
	const char *owner; /* a package, or else the jar */
	const struct finding *finding;
};

/* Drops the findings that are not asked for. */
int report_open(struct report *report, const struct linkage *linkage, bool needs_packages,
		struct findings *findings);
void report_release(struct report *report);
/* One for each finding, for the caller to free; or NULL. */
struct owned_finding *report_owners(const struct report *report, const struct findings *findings);

/* These print a line for each package, or for each finding after its package. JSON may be NULL. */
int report_summary(const struct report *report, const struct findings *findings, struct json *json);
int report_by_package(const struct report *report, const struct findings *findings,
		      struct json *json);
/* Prints the findings as the lines of a file that would leave them out. */
int report_overrides(const struct report *report, const struct findings *findings);

/* Drops the findings that are not asked for, prints the others, and gives the exit code. */
int report_findings(const struct invocation *call, const struct linkage *linkage,
		    struct overrides *overrides, struct findings *findings);

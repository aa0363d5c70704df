/* What linkcheck prints. */
#pragma once

#include "cli/linkage.h"
#include "linkage/ignore.h"

/* Drops the findings that are not asked for, prints the others, and gives the exit code. */
int report_findings(const struct invocation *call, const struct linkage *linkage,
		    struct overrides *overrides, struct findings *findings);

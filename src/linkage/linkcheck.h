/* What will not link in some jars, now or after an upgrade. */
#pragma once

#include "linkage/findings.h"

struct linkcheck_request {
	const struct strings *jars; /* absolute; if there are none, all those of the path */
	/* If there are any, only what they would newly break counts. */
	const struct replacements *replacements;
};

/* OUT ends up in order. It warns of each pair of providers that it had no reason to choose from. */
int linkcheck(struct libraries *libraries, const struct linkcheck_request *request,
	      struct findings *out);

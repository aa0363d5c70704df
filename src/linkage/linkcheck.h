/* What will not link in some jars, now or after an upgrade. */
#pragma once

#include "linkage/loader.h"

struct linkcheck_request {
	const struct strings *jars; /* absolute; if there are none, all those of the path */
	const struct class_search *search;
	const struct module_options *modules;
	/* If there are any, only what they would newly break counts. */
	const struct replacements *replacements;
};

/* OUT ends up in order. It warns where a guess between two providers has decided a finding. */
int linkcheck(struct libraries *libraries, const struct linkcheck_request *request,
	      struct findings *out);

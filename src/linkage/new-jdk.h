/* What a new JDK would newly break. */
#pragma once

#include "linkage/linkcheck.h"

/*
 * Checks all the jars of the libraries on their own JDK and on the NEW one, which is theirs
 * afterwards. OUT also gets a finding for each jar that is too new for the runtime that its package
 * declares, and ends up in order.
 */
int new_jdk_check(struct libraries *libraries, const struct jdk_modules *new,
		  const struct linkcheck_request *request, struct findings *out);

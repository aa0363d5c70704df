/* The headers that OSGi adds to a manifest, such as Import-Package. */
#pragma once

#include "base/buffer.h"

/* Visits each package or bundle that the header's VALUE names. A negative result ends the walk. */
int osgi_names(struct span value, int (*visit)(void *data, struct span name, bool is_optional),
	       void *data);

/* The JDK that is linked. */
#pragma once

#include "jmods/source/source.h"

struct link_jdk {
	const struct install *install;
	unsigned release;
	const char *jmods;           /* the directory of its original jmods, if they are used */
	const struct source *source; /* or else this */
	const char *named_jmods; /* the element of the module path that names its jmods, or NULL */
	bool installed;          /* files are taken as they are now */
};

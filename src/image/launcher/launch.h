/* One start of an image. The process is about to become java, so nothing is released. */
#pragma once

#include <err.h>

#include "java/command.h"

enum {
	EXIT_CANNOT_START = 125
};

struct launch {
	const char *top;
	/* The lines of the settings, less their keywords. */
	struct strings archive, none, jars, classless, absent, refused, arguments;
	struct strings built; /* the JVM's options among those arguments */
	struct strings given; /* those from the variables that java reads for itself */
};

/* It ends the process if R is a failure, which can only be one for lack of memory. */
static inline void must(int r)
{
	if (r < 0)
		errx(EXIT_CANNOT_START, "out of memory");
}

/* Whether one of the options that are GIVEN takes the place of OPTION. */
bool option_is_overridden(const char *option, const struct strings *given);
/* Adds to ARGV the options that have java use the archive, or else says why not in CAUSE. */
int archive_choose(const struct launch *launch, struct strings *argv, struct cause *cause);

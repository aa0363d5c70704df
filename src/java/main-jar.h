/* What java -jar does with a manifest, for a command that needs a longer class path. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/context.h"

/* Adds the options that do what the attributes of MANIFEST do for the jar that is run. */
int main_jar_options(struct span manifest, struct strings *options);
/* Replaces *MAIN_CLASS with that of the jar at PATH, and adds those options. */
int run_main_class(const char *path, char **main_class, struct strings *options,
		   struct cause *cause);

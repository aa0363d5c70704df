/* Views: a directory of links to a JDK's entries, with jmods of its own. */
#pragma once

#include "jmods/packaged.h"
#include "jmods/restore.h"

/* Makes DIRECTORY a JAVA_HOME that has jmods. It must be new, empty, or a view already. */
int jmods_view(const struct install *install, const char *directory, const char *program,
	       struct restore_options options);

/*
 * Gives an empty directory the links that a java.home needs, and a jmods directory with only the
 * modules that the image lacks. OWN is the JDK's own jmods.
 */
int view_link_home(const struct install *install, const struct packaged *own,
		   const char *directory);

/* Gives the JDK that HOME shows if it is a view, and otherwise HOME, for the caller to free. */
int view_resolve(const struct context *ctx, const char *home, char **jdk);

/* Lists the resources, files and packages of a module. */
#pragma once

#include "link/native/file-patterns.h"
#include "link/native/link-jdk.h"
#include "link/native/module.h"

/* What the options say of the modules' contents. A zeroed one takes all that jlink would. */
struct content_choice {
	struct file_patterns excluded; /* resources */
	const char *locales;           /* or NULL for all */
	bool ignore_signatures;
};

/*
 * java.base gets the classes of method handles that jlink made for the JDK's own image, which is
 * what it would make again. Threads may list different modules.
 */
int contents_list(const struct link_jdk *jdk, const struct content_choice *choice,
		  struct java_module *module);

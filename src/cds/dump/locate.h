/* Asking the JDK's own class loader where it finds classes. None of them is loaded. */
#pragma once

#include "cds/dump/directory.h"

/*
 * Adds to URLS, for each of NAMES, written a/b/C, the URL of its file on the application's
 * class path, or "null".
 */
int locate_classes(const struct dump_directory *dir, const struct strings *names,
		   struct strings *urls, struct cause *cause);

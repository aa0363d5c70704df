/*
 * Alpine makes the highest directory of /usr/lib/jvm the default JDK, even an empty one, in a
 * trigger that may run before ours. A file of ours that outlived a JDK's package for a moment would
 * therefore take /usr/bin/java away. apk lists a package's files only after the triggers have run,
 * so a hook has to take every JDK of that directory for a package's.
 */
#pragma once

#include "base/root.h"

#define APK_TEXT "apk could not remove its directory with files of jvmdb's in it"

/*
 * HOME is a host path with no links, and need not exist. *IS_AT_RISK tells whether it is in
 * /usr/lib/jvm of a system that has apk, and if so ROOT is that system. These give 0 or -ENOMEM.
 */
int apk_open_root(const char *home, struct root *root, bool *is_at_risk);
/* Sets *PATH to where refresh keeps the record of such a JDK, or to NULL for any other. */
int apk_record_path(const char *home, char **path);

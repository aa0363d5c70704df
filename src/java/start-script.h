/* The jars that a package's commands hand to java. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

/* It comes before the name of a jar that a script adds to the boot class path. */
#define BOOT_JAR_MARK ":"

/* It comes before any jar that a script names, as that would be called in /usr/share/java. */
#define NAMED_JAR_MARK "+"

enum {
	MAX_SCRIPT_SIZE = 256 << 10
};

/* Whether a file at PATH is where commands are: in any directory bin, sbin or games. */
bool path_is_command(struct span path);
/*
 * Adds the names, with no directory, of those that a SCRIPT starts with java -jar, and with their
 * marks the others that it spells out. It gives 0 or -ENOMEM.
 */
int start_script_jars(struct span script, struct strings *names);

/* The jars that a package's commands hand to java. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

/* It comes before the name of a jar that a script adds to the boot class path. */
#define BOOT_JAR_MARK ":"

/* It comes before any jar that a script names. One in /usr/share/java is /NAME or /DIRECTORY/NAME.
 */
#define NAMED_JAR_MARK "+"
/* It comes before a word of a script that may be a class, a.b.C. */
#define CLASS_MARK "="

enum {
	MAX_SCRIPT_SIZE = 256 << 10
};

/* Whether a file at PATH is where commands are: in any directory bin, sbin or games. */
bool path_is_command(struct span path);
/* Whether it is one that all of a package's commands may read: any in /etc. */
bool path_is_configuration(struct span path);
/* Whether it is either, or some other shell script, or a unit of systemd. */
bool path_may_name_jars(struct span path);
/*
 * Adds the names, with no directory, of the jars that the TEXT of such a file at PATH starts with
 * java -jar, and with their marks what else it spells out. It gives 0 or -ENOMEM.
 */
int start_script_read(struct span path, struct span text, struct strings *names);

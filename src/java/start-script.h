/* What a package's scripts hand to java. None is run. */
#pragma once

#include "base/buffer.h"

/*
 * The text of a jar is an absolute path, or else the end of one. Its last part may be a pattern of
 * the shell's. That of a class is a.b.C.
 */
enum script_word {
	SCRIPT_JAR = '+',
	SCRIPT_STARTED_JAR = '>', /* it has nothing but its Class-Path, and the boot jars */
	SCRIPT_BOOT_JAR = ':',    /* on the boot class path or the module path */
	SCRIPT_CLASS = '=',       /* a word that may be one */
	SCRIPT_MAIN_CLASS = '!',
	SCRIPT_COMPUTED = '?', /* it has no text, and says that the others are not all */
};

enum {
	MAX_SCRIPT_SIZE = 256 << 10
};

/* Whether a file at PATH is where commands are: in any directory bin, sbin or games. */
bool path_is_command(struct span path);
/* Whether it is one that all of a package's commands may read: any in /etc. */
bool path_is_configuration(struct span path);
/* Whether it is either, or may be some other script, a unit of systemd or a desktop entry. */
bool path_may_name_jars(struct span path);

/* These append a line to WORDS for each, and give 0 or -ENOMEM. TEXT is that of such a file. */
int start_script_read(struct span path, struct span text, struct buffer *words);
/* A command that is a link to a jar is run by the kernel's binfmt_misc. */
int start_script_link(struct span path, const char *target, struct buffer *words);

/* Takes the first of those lines. */
bool start_script_next(struct span *words, enum script_word *kind, struct span *text);

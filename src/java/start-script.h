/* What a package's scripts hand to java. None is run. */
#pragma once

#include "java/script-words.h"

enum {
	MAX_SCRIPT_SIZE = 256 << 10
};

/* Whether a file at PATH is where commands are: in any directory bin, sbin or games. */
bool path_is_command(struct span path);
/* Whether it is one that all of a package's commands may read: any in /etc. */
bool path_is_configuration(struct span path);
/* Whether it is either, or may be some other script, a unit of systemd or a desktop entry. */
bool path_may_name_jars(struct span path);

/* These append the lines of script_words_write() to WORDS, and give 0 or -ENOMEM. TEXT is that of
 * such a file. */
int start_script_read(struct span path, struct span text, struct buffer *words);
/* A command that is a link to a jar is run by the kernel's binfmt_misc. */
int start_script_link(struct span path, const char *target, struct buffer *words);

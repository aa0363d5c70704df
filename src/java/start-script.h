/* What a package's scripts hand to java. None is run. */
#pragma once

#include "java/script-places.h"
#include "java/script-words.h"

enum {
	MAX_SCRIPT_SIZE = 256 << 10
};

/* These append the lines of script_words_write() to WORDS, and give 0 or -ENOMEM. */
int start_script_read(struct span path, struct span content, struct buffer *words);
/* A command that is a link to a jar is run by the kernel's binfmt_misc. */
int start_script_link(struct span path, const char *target, struct buffer *words);

/* Exactly what a script hands to java, if a dry run can tell. */
#pragma once

#include "java/script-words.h"

/*
 * Fills in the empty WORDS for the script at PATH. It gives -ENOTSUP if only a real run would tell,
 * and WORDS are then of no use.
 */
int script_launch_read(struct span path, struct span text, struct script_words *words);

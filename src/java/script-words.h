/* What is kept of a script: the jars and the classes that it names, with a line for each. */
#pragma once

#include "base/array.h"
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

/* A zeroed one is empty. Its owner releases the list. */
struct script_words {
	struct strings list; /* each has its kind, and then its text */
	bool is_full;
	bool is_plain; /* the script is for a shell, and no archive follows it */
	bool runs_java;
	bool is_computed;
	bool has_more; /* than the Class-Path, for a jar that it starts */
	bool has_computed_boot;
};

/* These take a value of shell_expand(), and give 0 or -ENOMEM. */
int script_words_add(struct script_words *words, enum script_word kind, const char *text);
int script_words_add_jar(struct script_words *words, enum script_word kind, const char *path);
/* VALUE is part of a class path: a jar, a directory, or a directory and a star. */
int script_words_add_entry(struct script_words *words, enum script_word kind, const char *value);

/* These append to LINES. The second is for a command that is a link to TARGET. */
int script_words_write(struct script_words *words, struct buffer *lines);
int script_words_write_link(const char *target, struct buffer *lines);
/* Takes the first of LINES. */
bool script_words_next(struct span *lines, enum script_word *kind, struct span *text);

/* What is kept of a script: the jars and the classes that it names, with a line for each. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

/*
 * The text of a jar is an absolute path, or else the end of one. Its last part may be a pattern of
 * the shell's. That of a class is a.b.C.
 */
enum script_word {
	SCRIPT_JAR = '+',         /* that it names in any way */
	SCRIPT_PATH_JAR = '&',    /* that it puts on the class path */
	SCRIPT_STARTED_JAR = '>', /* it has nothing but its Class-Path, and the boot jars */
	SCRIPT_BOOT_JAR = ':',    /* on the boot class path or the module path */
	SCRIPT_CLASS = '=',       /* a word that may be one */
	SCRIPT_MAIN_CLASS = '!',
	SCRIPT_COMPUTED = '?', /* it has no text, and says that the others are not all */
	SCRIPT_DIGEST = '#',   /* of its text, unless a dry run has taken its only way */
	SCRIPT_OPTION = '-',   /* any other word of a dry run that may stop the JVM */
	SCRIPT_SETTING =
		'~', /* one that matters only to the program, or its arguments or directory */
	SCRIPT_CALLED = '@',   /* the absolute path of what may be another script */
	SCRIPT_EXECUTED = '*', /* that of a script or a jar which it has the kernel run */
	SCRIPT_HELPER = '%',   /* the package that it needs in order to run java, or ANY_RUNTIME */
};

#define ANY_RUNTIME "java"

/* A zeroed one is empty. */
struct script_words {
	struct strings list;  /* each has its kind, and then its text */
	struct strings needs; /* likewise, those that are of neither jars nor classes */
	uint64_t digest;
	bool is_full;
	bool has_hidden; /* other code sees its variables */
	bool is_plain;   /* the script is for a shell, and no archive follows it */
	bool runs_java;
	bool is_computed;
	bool has_more; /* than the Class-Path, for a jar that it starts */
	bool has_computed_boot;
	bool has_choice; /* the dry run took one of several ways */
};

void script_words_release(struct script_words *words);

/* Whether PATH is one that a package's private script may have. */
bool script_words_may_call(const char *path);
/* These take a value of shell_expand(), and give 0 or -ENOMEM. */
int script_words_add(struct script_words *words, enum script_word kind, const char *text);
int script_words_add_jar(struct script_words *words, enum script_word kind, const char *path);
/* It adds nothing for a PATH that no script or jar of a package would have. */
int script_words_add_executed(struct script_words *words, const char *path);
/* VALUE is part of a class path: a jar, a directory, or a directory and a star. */
int script_words_add_entry(struct script_words *words, enum script_word kind, const char *value);

/*
 * Appends to LINES. WORDS are all that a script may mean, and LAUNCH those of its dry run or NULL.
 */
int script_words_write(struct script_words *words, struct script_words *launch,
		       struct buffer *lines);
/* The same for a command that is a link to the absolute TARGET. */
int script_words_write_link(const char *target, struct buffer *lines);
/* Takes the first of LINES. */
bool script_words_next(struct span *lines, enum script_word *kind, struct span *text);

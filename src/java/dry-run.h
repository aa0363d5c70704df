/* The one java command that a simple script runs by default, found without running anything. */
#pragma once

#include "java/dry-shell.h"

enum script_library {
	LIBRARY_NONE,
	LIBRARY_JAVA_WRAPPERS, /* Debian's */
	LIBRARY_JAVAPACKAGES,  /* Fedora's */
};

/* A zeroed one is at the start of a script. */
struct dry_run {
	struct dry_shell shell;
	enum script_library library; /* whose functions the script has */
	bool has_failed;             /* the last command */
	bool is_over;
	/* The rest is as it was when java was run. The words may have the marks of dry-shell.h. */
	struct strings java;        /* the command, with its own name first */
	struct strings environment; /* NAME=VALUE, for those that the JVM reads */
	char *directory;            /* or NULL, if it is the user's */
};

#define _cleanup_dry_run_ _cleanup_(dry_run_release)

/*
 * It knows variables, if, for, && and ||, tests of strings, and the two libraries' functions. It
 * gives -ENOTSUP for a script with anything else, or that does not run java exactly once.
 */
int dry_run_script(struct dry_run *run, struct span text);
void dry_run_release(struct dry_run *run);

/* dry-commands.c */

/* Does what the command with those FIELDS would, of which there is at least one. */
int dry_run_command(struct dry_run *run, char *const *fields);
/* Adds the entries of a class path that LIBRARY may mean by NAME. It gives 0 or -ENOMEM. */
int script_library_find(enum script_library library, const char *name, struct strings *entries);

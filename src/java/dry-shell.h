/*
 * The words and the variables of a shell that runs nothing. It has no arguments, and its
 * environment is that of a login. Its functions give -ENOTSUP for whatever they cannot do exactly
 * as sh would.
 */
#pragma once

#include "base/array.h"
#include "base/table.h"

/* These stand in a value. The last two are a star of a pattern, for two of the files it matches. */
#define DRY_UNKNOWN "\1"
#define DRY_STAR "\2" /* it has no quotes, and is yet to be expanded */
#define DRY_FIRST "\3"
#define DRY_SECOND "\4"
#define DRY_MARKS DRY_UNKNOWN DRY_STAR DRY_FIRST DRY_SECOND

/* A zeroed one is at the start of a script. */
struct dry_shell {
	struct table variables;
	bool is_strict;          /* set -u */
	bool has_choice;         /* with a user's settings, the script may take another way */
	size_t arguments_passed; /* how often all of the script's were, though it has none */
	size_t work;
};

void dry_shell_release(struct dry_shell *shell);

/* NULL if it is not set, or not exported. */
const char *dry_shell_get(const struct dry_shell *shell, const char *name);
const char *dry_shell_getenv(const struct dry_shell *shell, const char *name);
/* A NULL VALUE unsets it. */
int dry_shell_set(struct dry_shell *shell, struct span name, const char *value);
int dry_shell_export(struct dry_shell *shell, struct span name);

/* Takes a word from *TEXT as it is written. It is empty at an operator or at the end of a line. */
int dry_shell_take_word(struct span *text, struct span *word);
/* Whether WORD is NAME=VALUE. */
bool dry_shell_is_assignment(struct span word);
int dry_shell_assign(struct dry_shell *shell, struct span word, bool exports);
/* Adds the fields that WORD stands for. */
int dry_shell_expand(struct dry_shell *shell, struct span word, struct strings *fields);
/* Adds FIELD to FILES, or two of the files that it matches if it is a pattern. */
int dry_shell_glob(const char *field, struct strings *files);

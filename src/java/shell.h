/* What the words of a shell script may stand for, whichever of its lines run. */
#pragma once

#include "base/array.h"
#include "base/table.h"

/* It stands in a value for what only a run would tell. */
#define SHELL_UNKNOWN "$"

/* A zeroed one is at the start of a script. */
struct shell {
	struct table variables; /* each has all the values that it has been given */
	bool has_hidden; /* a variable that the script has not set need not be the environment's */
	size_t work;
};

void shell_release(struct shell *shell);

/*
 * Adds to VALUES all that WORD may stand for, with lists taken apart. A variable of the environment
 * that stands alone adds nothing. These give 0 or -ENOMEM.
 */
int shell_expand(struct shell *shell, struct span word, struct strings *values);
/* Adds VALUES to those of the variable NAME. */
int shell_assign(struct shell *shell, struct span name, const struct strings *values);
void shell_forget(struct shell *shell, struct span name);
/* Takes the name of a variable from the start of WORD. */
struct span shell_take_name(struct span *word);

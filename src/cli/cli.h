/* What the commands share: their description, their parsed arguments, and the exit codes. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/array.h"
#include "base/context.h"

enum exit_code {
	EXIT_YES = 0,
	EXIT_NO = 1,
	EXIT_TROUBLE = 2,
	EXIT_WRAPPER_TROUBLE = 125,
};

/* A table of these ends with a zeroed one. Every command also takes --verbose and --help. */
struct flag {
	const char *name;     /* without the dashes */
	char letter;          /* or 0 */
	const char *argument; /* "DIR", or NULL if it takes none */
	const char *help;
};

#define FLAG_ROOT                                                                      \
	{                                                                              \
		"root", 0, "DIR", "resolve absolute links inside DIR, not on the host" \
	}
#define FLAG_JSON                             \
	{                                     \
		"json", 0, NULL, "print JSON" \
	}
#define MAX_FLAGS 32
#define MANY_OPERANDS INT32_MAX

enum command_style {
	/* Options and operands in any order, up to a "--". */
	STYLE_PLAIN,
	/*
	 * Runs another tool. Our options count only before the first argument that is not one of
	 * them, and failures exit 125. --verbose is the tool's, and so is --help unless it stands
	 * alone.
	 */
	STYLE_WRAPPER,
	/* Every argument is an operand, the command's name included. */
	STYLE_RAW,
};

/* A command's list of flags, with its end. */
#define FLAGS(...) ((const struct flag[]){ __VA_ARGS__, { 0 } })

struct invocation;

struct command {
	const char *name; /* one word or two, or a choice: "find", "jmods strip", "-a|-f" */
	const char
		*alias; /* started under this name, the program is this command, with no options */
	const char *synopsis; /* what follows the name */
	const char *summary;  /* one short line */
	const char *details;  /* optional, for --help */
	const struct flag *flags;
	int min_operands;
	int max_operands;
	enum command_style style;
	/* Returns an exit code, or a negative errno for the style's failure code. */
	int (*run)(const struct invocation *call);
};

struct invocation {
	const struct context *ctx;
	const struct command *command;
	struct strings values[MAX_FLAGS]; /* in the order of the command's flags */
	struct strings operands;
};

/* Each ends with NULL. */
extern const struct command *const classdb_commands[];
extern const struct command *const repo_commands[];
extern const struct command *const jmods_commands[];
extern const struct command *const cds_commands[];
extern const struct command *const image_commands[];
extern const struct command *const system_commands[];
/* It has only an alias, under which the forwarding libjvm starts it. */
extern const struct command launch_helper_command;

/* options.c. A flag that the command does not have counts as not given. */

/* ARGV starts with the last word of the command's name. Gives HELP_ASKED for --help. */
#define HELP_ASKED 1
int invocation_parse(struct invocation *call, int argc, char **argv);
void invocation_release(struct invocation *call);
bool flag_set(const struct invocation *call, const char *name);
/* The last value given, or NULL. */
const char *flag_value(const struct invocation *call, const char *name);
const struct strings *flag_values(const struct invocation *call, const char *name);
/* Logs the mistake and where to find help. Returns -EINVAL. */
int usage_error(const struct invocation *call, const char *format, ...) _printf_(2, 3);

/* help.c */

void help_command(FILE *stream, const struct command *command);
void help_summary(FILE *stream, const struct command *command);
void help_version(void);

/* report.c: messages and the progress bar, on stderr. */

struct reporter {
	bool verbose;
	bool failed; /* an error was shown */
	bool bar_shown;
	double bar_due;
};

struct context reporter_context(struct reporter *reporter);

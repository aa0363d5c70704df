/* --help and --version, from the commands' own descriptions. */
#include <string.h>

#include "cli/cli.h"

enum {
	NAME_COLUMN = 16,
	FLAG_COLUMN = 26
};

static void help_flag(FILE *stream, const struct flag *flag)
{
	int width =
		flag->letter ? fprintf(stream, "  -%c, ", flag->letter) : fprintf(stream, "      ");

	width += fprintf(stream, "--%s %s", flag->name, flag->argument ? flag->argument : "");
	fprintf(stream, "%*s%s\n", MAX(FLAG_COLUMN - width, 1), "", flag->help);
}

void help_command(FILE *stream, const struct command *command)
{
	static const struct flag verbose = { "verbose", 'v', NULL, "say what is done" };
	static const struct flag help = { "help", 'h', NULL, "show this help" };

	fprintf(stream, "Usage: jvmdb %s %s\n\n%s.\n\n", command->name, command->synopsis,
		command->summary);
	if (command->details)
		fprintf(stream, "%s\n\n", command->details);

	for (const struct flag *flag = command->flags; flag && flag->name; flag++)
		help_flag(stream, flag);
	if (command->style == STYLE_PLAIN) {
		help_flag(stream, &verbose);
		help_flag(stream, &help);
	}
}

void help_summary(FILE *stream, const struct command *command)
{
	bool fits = strlen(command->name) < NAME_COLUMN;

	fprintf(stream, "  %-*s%s%*s%s\n", NAME_COLUMN, command->name, fits ? "" : "\n",
		fits ? 0 : NAME_COLUMN + 2, "", command->summary);
}

void help_version(void)
{
	puts(PACKAGE_STRING);
}

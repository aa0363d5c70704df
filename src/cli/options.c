/* Parses a command's arguments by its table of flags. */
#include <getopt.h>
#include <stdarg.h>

#include "base/text.h"
#include "cli/cli.h"

/* getopt's values: a flag of the command is FIRST_FLAG plus its index. */
enum {
	OPERAND = 1,
	HELP = 'h',
	VERBOSE = 'v',
	FIRST_FLAG = 256
};

static size_t flag_count(const struct command *command)
{
	size_t count = 0;

	while (command->flags && count < MAX_FLAGS && command->flags[count].name)
		count++;
	return count;
}

const struct strings *flag_values(const struct invocation *call, const char *name)
{
	static const struct strings none;

	for (size_t i = 0; i < flag_count(call->command); i++)
		if (streq(call->command->flags[i].name, name))
			return &call->values[i];
	return &none;
}

const char *flag_value(const struct invocation *call, const char *name)
{
	const struct strings *values = flag_values(call, name);

	return values->count > 0 ? values->items[values->count - 1] : NULL;
}

bool flag_set(const struct invocation *call, const char *name)
{
	return flag_values(call, name)->count > 0;
}

int usage_error(const struct invocation *call, const char *format, ...)
{
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	log_message(call->ctx, LEVEL_ERROR, "%s: %s", call->command->name, message);
	return log_error(call->ctx, -EINVAL, "see 'jvmdb %s --help'", call->command->name);
}

static int add_operands(struct invocation *call, char **argv)
{
	for (; *argv; argv++)
		if (strings_add(&call->operands, *argv) < 0)
			return -ENOMEM;
	return 0;
}

/* Returns as invocation_parse() does. */
static int take_option(struct invocation *call, int option, const char *word)
{
	const struct command *command = call->command;

	for (size_t i = 0; i < flag_count(command); i++)
		if (option == FIRST_FLAG + (int)i || option == command->flags[i].letter)
			return strings_add(&call->values[i],
					   command->flags[i].argument ? optarg : "");

	switch (option) {
	case OPERAND:
		return strings_add(&call->operands, optarg);
	case HELP:
		return HELP_ASKED;
	case VERBOSE:
		((struct reporter *)call->ctx->data)->verbose = true;
		return 0;
	case ':':
		return usage_error(call, "%s needs a value", word);
	default:
		return usage_error(call, "unknown option %s", word);
	}
}

static int parse_plain(struct invocation *call, int argc, char **argv)
{
	struct option options[MAX_FLAGS + 3] = {
		{ "help", no_argument, NULL, HELP },
		{ "verbose", no_argument, NULL, VERBOSE },
	};
	char letters[2 * MAX_FLAGS + 8] = "-:hv";
	char *letter = letters + strlen(letters);

	for (size_t i = 0; i < flag_count(call->command); i++) {
		const struct flag *flag = &call->command->flags[i];

		options[i + 2] = (struct option){ flag->name,
						  flag->argument ? required_argument : no_argument,
						  NULL, FIRST_FLAG + (int)i };
		if (flag->letter)
			*letter++ = flag->letter;
		if (flag->letter && flag->argument)
			*letter++ = ':';
	}

	for (;;) {
		const char *word = argv[optind];
		int option = getopt_long(argc, argv, letters, options, NULL);
		int r;

		if (option < 0)
			return add_operands(call, argv + optind);
		r = take_option(call, option, word);
		if (r != 0)
			return r;
	}
}

/* Not getopt: it would take the tool's options for abbreviations of ours. */
static int parse_wrapper(struct invocation *call, char **argv)
{
	const struct flag *flags = call->command->flags;

	if (argv[0] && streq(argv[0], "--help") && !argv[1])
		return HELP_ASKED;

	for (; *argv && starts_with(*argv, "--"); argv++) {
		const char *value = strchr(*argv, '=');
		struct span word = span_of(*argv + 2);
		struct span name = span_split(&word, '=');
		size_t i = 0;

		while (i < flag_count(call->command) && !span_is(name, flags[i].name))
			i++;
		if (i == flag_count(call->command) || (value && !flags[i].argument))
			break;
		if (flags[i].argument && !value && !argv[1])
			return usage_error(call, "%s needs a value", *argv);

		value = value ? value + 1 : flags[i].argument ? *++argv : "";
		if (strings_add(&call->values[i], value) < 0)
			return -ENOMEM;
	}
	return add_operands(call, argv);
}

int invocation_parse(struct invocation *call, int argc, char **argv)
{
	const struct command *command = call->command;
	int r;

	if (command->style == STYLE_RAW)
		return add_operands(call, argv);

	r = command->style == STYLE_WRAPPER ? parse_wrapper(call, argv + 1)
					    : parse_plain(call, argc, argv);
	if (r != 0)
		return r;
	if (call->operands.count < (size_t)command->min_operands)
		return usage_error(call, "too few arguments; it takes %s", command->synopsis);
	if (call->operands.count > (size_t)command->max_operands)
		return usage_error(call, "unexpected argument %s",
				   call->operands.items[command->max_operands]);
	return 0;
}

void invocation_release(struct invocation *call)
{
	for (size_t i = 0; i < MAX_FLAGS; i++)
		strings_release(&call->values[i]);
	strings_release(&call->operands);
}

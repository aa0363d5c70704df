/* gcj-dbtool's command line, with its output and its exit codes. */
#include "classdb/write/dbtool.h"

#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "cli/classdb-commands.h"

enum {
	EXIT_USAGE = 1,
	EXIT_FAILED = 2,
	EXIT_UNSOUND = 3,
	NO_LIST = -1
};

/* The flag's arguments, and the separator of the names that standard input holds. */
struct arguments {
	const struct context *ctx;
	char **items;
	size_t count;
	int separator;
};

struct form {
	const char *flag;
	size_t min_arguments;
	size_t max_arguments;
	int failure;
	/* Returns 0, EXIT_USAGE or a negative errno. */
	int (*run)(const struct arguments *arguments);
};

static int run_new(const struct arguments *arguments)
{
	const char *size = arguments->count > 1 ? arguments->items[1] : NULL;
	char *end = NULL;
	long long capacity = size ? strtoll(size, &end, 10) : 0;

	if (size && (*end || capacity <= 2 || capacity > INT32_MAX))
		return log_error(arguments->ctx, EXIT_USAGE,
				 "the size must be a number above 2, not '%s'", size);
	return dbtool_create(arguments->ctx, arguments->items[0], capacity);
}

static int run_add(const struct arguments *arguments)
{
	char **items = arguments->items;

	return dbtool_bind(arguments->ctx, items[0], items[1], items[2], true);
}

static int run_force(const struct arguments *arguments)
{
	char **items = arguments->items;

	return dbtool_bind(arguments->ctx, items[0], items[1], items[2], false);
}

static int run_test(const struct arguments *arguments)
{
	_cleanup_catalog_ struct catalog catalog = { 0 };

	return dbtool_read(arguments->ctx, arguments->items[0], &catalog);
}

static int run_dump(const struct arguments *arguments)
{
	_cleanup_catalog_ struct catalog catalog = { 0 };
	int r = dbtool_read(arguments->ctx, arguments->items[0], &catalog);
	int64_t capacity = catalog.capacity > 0 ? catalog.capacity : GCJ_DEFAULT_CAPACITY;

	if (r < 0)
		return r;

	printf("Capacity: %" PRId64 "\nSize: %zu\n\nElements: \n",
	       MAX(capacity, (int64_t)catalog.bindings.count), catalog.bindings.count);
	for (size_t i = 0; i < catalog.bindings.count; i++) {
		char hex[2 * sizeof(struct md5) + 1];

		hex_encode(HASH_SPAN(catalog.bindings.items[i].md5), hex);
		printf("[%zu] %s -> ", i, hex);
		print_row(catalog.bindings.items[i].library, NULL);
	}
	return 0;
}

static int read_names(const struct context *ctx, int separator, struct strings *names)
{
	_cleanup_free_ char *line = NULL;
	size_t capacity = 0;

	for (bool first = true; getdelim(&line, &capacity, separator, stdin) >= 0; first = false) {
		struct span name = span_of(line);

		if (separator == '\n')
			name = span_trim(first ? lines_of(name).rest : name);
		if (name.size > 0 && strings_take(names, span_dup(name)) < 0)
			return -ENOMEM;
	}
	return feof(stdin) ? 0 : log_errno(ctx, last_error(), "standard input");
}

static int run_merge(const struct arguments *arguments)
{
	_cleanup_strings_ struct strings sources = { 0 };
	int r = 0;

	if (arguments->count < 2 && arguments->separator == NO_LIST)
		return EXIT_USAGE;

	for (size_t i = 1; r >= 0 && i < arguments->count; i++)
		r = strings_add(&sources, arguments->items[i]);
	if (r < 0)
		return r;
	if (arguments->separator != NO_LIST)
		r = read_names(arguments->ctx, arguments->separator, &sources);
	return r < 0 ? r : dbtool_merge(arguments->ctx, arguments->items[0], &sources);
}

static int run_default_path(const struct arguments *arguments)
{
	_cleanup_free_ char *path = path_join(
		arguments->count > 0 ? arguments->items[0] : JVMDB_LIBDIR, GCJ_DEFAULT_DATABASE);

	if (!path)
		return -ENOMEM;
	puts(path);
	return 0;
}

static int run_version(const struct arguments *arguments)
{
	(void)arguments;
	puts("gcj-dbtool (" PACKAGE_NAME ") " PACKAGE_VERSION);
	return 0;
}

static int run_help(const struct arguments *arguments)
{
	(void)arguments;
	help_command(stdout, &dbtool_command);
	return 0;
}

static const struct form forms[] = {
	{ "-n", 1, 2, EXIT_FAILED, run_new },
	{ "-a", 3, 3, EXIT_FAILED, run_add },
	{ "-f", 3, 3, EXIT_FAILED, run_force },
	{ "-t", 1, 1, EXIT_UNSOUND, run_test },
	{ "-l", 1, 1, EXIT_FAILED, run_dump },
	{ "-m", 1, SIZE_MAX, EXIT_UNSOUND, run_merge },
	{ "-p", 0, 1, EXIT_FAILED, run_default_path },
	{ "-v", 0, 0, EXIT_FAILED, run_version },
	{ "--version", 0, 0, EXIT_FAILED, run_version },
	{ "--help", 0, 0, EXIT_FAILED, run_help },
};

static int run_form(struct arguments arguments)
{
	const char *flag = arguments.count > 0 ? arguments.items[0] : "";

	if (arguments.count > 1 && (streq(flag, "-") || streq(flag, "-0")) &&
	    streq(arguments.items[1], "-m"))
		return run_form((struct arguments){ arguments.ctx, arguments.items + 1,
						    arguments.count - 1, flag[1] ? '\0' : '\n' });

	for (const struct form *form = forms; form < forms + ARRAY_SIZE(forms); form++) {
		int r;

		if (!streq(flag, form->flag))
			continue;
		arguments.items++;
		arguments.count--;
		if (arguments.count == 1 && streq(arguments.items[0], "--help"))
			return run_help(&arguments);
		if (arguments.count < form->min_arguments || arguments.count > form->max_arguments)
			return EXIT_USAGE;

		r = form->run(&arguments);
		if (r == -ENOMEM)
			log_message(arguments.ctx, LEVEL_ERROR, "%s", error_text(r));
		return r < 0 ? form->failure : r;
	}
	return EXIT_USAGE;
}

static int run_addlibs(const struct invocation *outer)
{
	_cleanup_(invocation_release) struct invocation call = { outer->ctx,
								 .command = &addlibs_command };
	int r = invocation_parse(&call, (int)outer->operands.count, outer->operands.items);

	if (r == HELP_ASKED)
		help_command(stdout, &addlibs_command);
	return r == 0 ? addlibs_command.run(&call) : r < 0 ? EXIT_USAGE : EXIT_YES;
}

static int run_dbtool(const struct invocation *call)
{
	int r;

	if (call->operands.count > 0 && streq(call->operands.items[0], addlibs_command.name))
		return run_addlibs(call);

	r = run_form((struct arguments){ call->ctx, call->operands.items, call->operands.count,
					 NO_LIST });
	if (r == EXIT_USAGE)
		help_command(stderr, &dbtool_command);
	return r;
}

const struct command dbtool_command = {
	.name = "-n|-a|-f|-t|-l|-m|-p|-v|-|-0",
	.alias = "gcj-dbtool",
	.synopsis = "ARG...",
	.summary = "gcj-dbtool's flags, also under that name",
	.details =
		"  -n DB [SIZE]             create an empty database\n"
		"  -a DB JAR SO             bind each class of JAR to the library SO\n"
		"  -f DB JAR SO             the same, though SO need not exist\n"
		"  -t DB                    test a database\n"
		"  -l DB                    list its bindings\n"
		"  [- | -0] -m DEST SRC...  merge; - and -0 also read names from standard input\n"
		"  -p [LIBDIR]              print the default database's path\n"
		"  -v                       print the version\n"
		"  --addlibs DB FILE...     add libraries, and drop those that are gone",
	.style = STYLE_RAW,
	.run = run_dbtool,
};

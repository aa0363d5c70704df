/* jvmdb classpath */
#include "base/path.h"
#include "base/text.h"
#include "cli/classdb-commands.h"
#include "linkage/needed-jars.h"

/* This is for a shell to pass to java, so nothing in it is escaped. */
static int print_path(const struct context *ctx, const struct needed_jars *needed)
{
	for (size_t i = 0; i < needed->jars.count; i++)
		if (strchr(needed->jars.items[i]->source->path, ':'))
			return log_error(ctx, -EINVAL,
					 "%s: a class path cannot hold a colon; rename it",
					 needed->jars.items[i]->source->path);
	for (size_t i = 0; i < needed->jars.count; i++)
		printf("%s%s", i > 0 ? ":" : "", needed->jars.items[i]->source->path);
	putchar('\n');
	return EXIT_YES;
}

static int print_why(const struct context *ctx, const struct needed_jars *needed)
{
	(void)ctx;
	for (size_t i = 0; i < needed->jars.count; i++) {
		const struct needed_jar *jar = needed->jars.items[i];

		print_row(jar->source->path, jar->reason ? jar->reason : "-",
			  jar->needed_by ? jar->needed_by : "-", NULL);
	}
	return EXIT_YES;
}

/* JSON may be NULL. It gives EXIT_NO if there is any. */
static int list_missing(const struct needed_jars *needed, struct json *json)
{
	int code = EXIT_YES;

	for (size_t i = 0; i < needed->scope.needs.count; i++) {
		const struct need *need = needed->scope.needs.items[i];
		_cleanup_free_ char *name = NULL;
		_cleanup_free_ char *user = NULL;

		if (!need_is_missing(need))
			continue;
		name = class_name_text(need->name);
		user = class_name_text(need->cause->name);
		if (!name || !user)
			return -ENOMEM;
		code = EXIT_NO;
		if (!json) {
			print_row(name, user, NULL);
			continue;
		}
		json_open(json, NULL, '{');
		json_string(json, "class", name);
		json_string(json, "needed_by", user);
		json_close(json, '}');
	}
	return code;
}

static int print_missing(const struct context *ctx, const struct needed_jars *needed)
{
	(void)ctx;
	return list_missing(needed, NULL);
}

static void print_quoted(const char *text)
{
	putchar('"');
	for (; *text; text++)
		printf("%s%c", strchr("\"\\", *text) ? "\\" : "",
		       (uint8_t)*text < ' ' ? '?' : *text);
	putchar('"');
}

static int print_dot(const struct context *ctx, const struct needed_jars *needed)
{
	(void)ctx;
	puts("digraph classpath {");
	for (size_t i = 0; i < needed->jars.count; i++) {
		const struct needed_jar *jar = needed->jars.items[i];

		putchar('\t');
		print_quoted(jar->source->path);
		fputs(" [label=", stdout);
		print_quoted(path_name(jar->source->path));
		puts("];");
		for (size_t j = 0; j < jar->uses.count; j++) {
			putchar('\t');
			print_quoted(jar->source->path);
			fputs(" -> ", stdout);
			print_quoted(jar->uses.items[j]->path);
			puts(";");
		}
	}
	puts("}");
	return EXIT_YES;
}

static void print_jar_json(struct json *json, const struct needed_jar *jar)
{
	json_open(json, NULL, '{');
	json_string(json, "file", jar->source->path);
	json_string(json, "reason", jar->reason);
	json_string(json, "needed_by", jar->needed_by);
	json_open(json, "uses", '[');
	for (size_t i = 0; i < jar->uses.count; i++)
		json_string(json, NULL, jar->uses.items[i]->path);
	json_close(json, ']');
	json_close(json, '}');
}

static int print_json(const struct context *ctx, const struct needed_jars *needed)
{
	struct json json = { 0 };

	(void)ctx;
	json_open(&json, NULL, '{');
	json_open(&json, "jars", '[');
	for (size_t i = 0; i < needed->jars.count; i++)
		print_jar_json(&json, needed->jars.items[i]);
	json_close(&json, ']');
	json_open(&json, "missing", '[');
	if (list_missing(needed, &json) < 0)
		return -ENOMEM;
	json_close(&json, ']');
	json_close(&json, '}');
	return EXIT_YES;
}

static const struct form {
	const char *flag;
	int (*print)(const struct context *ctx, const struct needed_jars *needed);
} forms[] = {
	{ "json", print_json }, { "why", print_why }, { "missing", print_missing },
	{ "dot", print_dot },   { NULL, print_path },
};

static bool is_jar_operand(const char *operand)
{
	return ends_with(operand, ".jar") ||
	       (file_exists(operand) && !is_directory(operand) && !ends_with(operand, ".class"));
}

/* Gives EXIT_NO if a class was not found. */
static int add_operands(const struct invocation *call, struct libraries *libraries,
			struct needed_jars *needed)
{
	const struct strings *operands = &call->operands;
	_cleanup_strings_ struct strings jars = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < operands->count; i++)
		if (is_jar_operand(operands->items[i]))
			r = strings_add(&jars, operands->items[i]);
	if (r >= 0)
		r = needed_jars_open(needed, libraries, &jars, GIVEN_FIRST);

	for (size_t i = 0; r >= 0 && i < operands->count; i++) {
		struct span stem = span_of(operands->items[i]);
		const struct need *need;

		if (is_jar_operand(operands->items[i]))
			continue;
		if (span_ends_with(stem, ".class"))
			stem.size -= strlen(".class");
		r = walk_add(&needed->scope, NULL, stem, &need);
		if (r < 0)
			return r;
		if (need_is_missing(need))
			return log_error(call->ctx, EXIT_NO, "%s: not found", operands->items[i]);
	}
	return r;
}

static int run_classpath(const struct invocation *call)
{
	_cleanup_search_path_ struct search_path path = { 0 };
	_cleanup_jdk_modules_ struct jdk_modules jdk = { 0 };
	_cleanup_libraries_ struct libraries libraries = libraries_of(call->ctx, &path, &jdk);
	_cleanup_needed_jars_ struct needed_jars needed = { 0 };
	const struct form *form = forms;
	int r;

	if (flag_set(call, "why") + flag_set(call, "missing") + flag_set(call, "dot") > 1)
		return usage_error(call, "--why, --missing and --dot exclude each other");
	while (form->flag && !flag_set(call, form->flag))
		form++;

	r = open_search_path(call, &path);
	if (r < 0)
		return r;
	r = check_search_path(call, &path);
	if (r < 0)
		return r;
	r = open_jdk_modules(call, "jdk", &jdk);
	if (r < 0)
		return r;

	r = add_operands(call, &libraries, &needed);
	if (r != 0)
		return r;
	r = needed_jars_complete(&needed, !flag_set(call, "no-services"));
	return r < 0 ? r : form->print(call->ctx, &needed);
}

const struct command classpath_command = {
	.name = "classpath",
	.synopsis = "[--path P] [--why|--missing|--dot] MAIN|JAR...",
	.summary = "Print the jars that a main class or a jar needs",
	.flags = FLAGS(FLAG_PATH, { "jdk", 0, "DIR", "the JDK that will run it" },
		       { "no-services", 0, NULL, "leave out the providers of services" },
		       { "why", 0, NULL, "each jar, what it gives, and which class needs that" },
		       { "missing", 0, NULL, "the classes that nothing provides; exit 1 if any" },
		       { "dot", 0, NULL, "the graph of the jars, for Graphviz" }, FLAG_JSON),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_classpath,
};

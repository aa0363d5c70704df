/* jvmdb linkcheck */
#include "linkage/linkcheck.h"

#include "base/path.h"
#include "base/text.h"
#include "cli/linkcheck-report.h"

/* A name may have an equals sign, so OLD ends at the first that has a file before it. */
static const char *find_separator(const struct linkage *linkage, const char *text)
{
	for (const char *sign = strchr(text, '='); sign; sign = strchr(sign + 1, '=')) {
		_cleanup_free_ char *old = strndup(text, (size_t)(sign - text));
		_cleanup_free_ char *real = NULL;

		if (old && linkage_locate(linkage, old, &real) >= 0 && !is_directory(real))
			return sign;
	}
	return strchr(text, '=');
}

static int add_replacement(const struct invocation *call, struct linkage *linkage, const char *text,
			   struct replacements *replacements)
{
	const char *sign = find_separator(linkage, text);
	_cleanup_free_ char *name = NULL;
	_cleanup_free_ char *old = NULL;
	_cleanup_free_ char *new = NULL;
	int r;

	if (!sign || sign == text || !sign[1])
		return usage_error(call, "--replace takes OLD=NEW, not %s", text);
	name = strndup(text, (size_t)(sign - text));
	r = name ? linkage_locate(linkage, name, &old) : -ENOMEM;
	if (r < 0)
		return log_errno(call->ctx, r, name);
	/* What a repository has at that path is no new file. */
	r = linkage->queried.root.tree ? root_realpath(&linkage->queried.root, sign + 1, &new)
				       : linkage_locate(linkage, sign + 1, &new);
	return r < 0 ? log_errno(call->ctx, r, sign + 1)
		     : replacements_add(replacements, &linkage->libraries, old, new);
}

static void module_options_release(struct module_options *options)
{
	strings_release(&options->path);
	strings_release(&options->roots);
	strings_release(&options->grants);
}

/* An automatic module is named after a link, so only that of a directory is followed. */
static int add_module_path(const struct invocation *call, const struct linkage *linkage,
			   const char *text, struct strings *path)
{
	_cleanup_strings_ struct strings elements = { 0 };
	int r = strings_add_split(&elements, text, ':');

	for (size_t i = 0; r >= 0 && i < elements.count; i++) {
		const char *element = elements.items[i];
		_cleanup_free_ char *real = NULL;
		_cleanup_free_ char *link = NULL;

		r = linkage_locate(linkage, element, &real);
		if (r >= 0 && !is_directory(real))
			r = linkage->queried.root.directory && element[0] == '/' &&
					    path_within(real, linkage->queried.root.directory) &&
					    !path_within(element, linkage->queried.root.directory)
				    ? root_locate(&linkage->queried.root, element, &link)
				    : path_locate(element, &link);
		r = r < 0 ? log_errno(call->ctx, r, element)
			  : strings_add(path, link ? link : real);
	}
	return r;
}

static int read_module_options(const struct invocation *call, const struct linkage *linkage,
			       struct module_options *options)
{
	static const struct {
		const char *name;
		char mark;
		const char *form;
	} grants[] = { { "add-exports", '/', "MODULE/PACKAGE[=TARGET]" },
		       { "add-opens", '/', "MODULE/PACKAGE[=TARGET]" },
		       { "add-reads", '=', "MODULE=TARGET" } };
	const struct strings *values = flag_values(call, "module-path");
	int r = 0;

	options->has_class_path = flag_set(call, "path");
	for (size_t i = 0; r >= 0 && i < values->count; i++)
		r = add_module_path(call, linkage, values->items[i], &options->path);
	values = flag_values(call, "add-modules");
	for (size_t i = 0; r >= 0 && i < values->count; i++)
		r = strings_add_split(&options->roots, values->items[i], ',');
	for (size_t i = 0; i < ARRAY_SIZE(grants); i++) {
		values = flag_values(call, grants[i].name);
		for (size_t j = 0; r >= 0 && j < values->count; j++)
			r = strchr(values->items[j], grants[i].mark)
				    ? strings_take(&options->grants,
						   text_format("--%s=%s", grants[i].name,
							       values->items[j]))
				    : usage_error(call, "--%s takes %s, not %s", grants[i].name,
						  grants[i].form, values->items[j]);
	}
	return r;
}

static int run_linkcheck(const struct invocation *call)
{
	_cleanup_linkage_ struct linkage linkage = { 0 };
	_cleanup_replacements_ struct replacements replacements = { 0 };
	_cleanup_(module_options_release) struct module_options modules = { 0 };
	_cleanup_overrides_ struct overrides overrides = { 0 };
	_cleanup_findings_ struct findings findings = { 0 };
	const struct strings *texts = flag_values(call, "replace");
	const struct strings *files = flag_values(call, "ignore");
	unsigned options = LINKAGE_NEEDS_JDK | LINKAGE_EXAMINES_OPERANDS;
	int r = 0;

	if (flag_set(call, "print-ignore") && (flag_set(call, "summary") || flag_set(call, "json")))
		return usage_error(call, "--print-ignore excludes --summary and --json");
	if (!flag_set(call, "module-path"))
		options |=
			LINKAGE_DEFAULT_PATH | (call->operands.count == 0 ? LINKAGE_NEEDS_PATH : 0);
	for (size_t i = 0; r >= 0 && i < files->count; i++)
		r = overrides_read(call->ctx, files->items[i], &overrides);
	if (r >= 0)
		r = linkage_open(call, options, &linkage);
	if (r >= 0)
		r = read_module_options(call, &linkage, &modules);
	for (size_t i = 0; r >= 0 && i < texts->count; i++)
		r = add_replacement(call, &linkage, texts->items[i], &replacements);
	if (r >= 0)
		r = linkcheck(&linkage.libraries,
			      &(struct linkcheck_request){ &linkage.operands, &linkage.search,
							   &modules, &replacements },
			      &findings);
	r = queried_conclude(call->ctx, &linkage.queried, r);
	return r < 0 ? r : report_findings(call, &linkage, &overrides, &findings);
}

const struct command linkcheck_command = {
	.name = "linkcheck",
	.synopsis = "[--path P] [--replace OLD=NEW]... [--ignore FILE] [--summary] [JAR...]",
	.summary = "Print the references that a JVM would fail to link",
	.details =
		"With no JAR it checks every jar of the path, or of the system's packages. Each line\n"
		"has the verdict, the jar, its class, the error, what that refers to, why, and the\n"
		"provider. It exits 1 if a verdict is broken, throws or undeclared.",
	.flags = FLAGS(
		FLAG_PATH,
		{ "module-path", 'p', "P", "modules, or directories of them, as for java" },
		{ "add-modules", 0, "M,...", "resolve these modules, as java does" },
		{ "add-exports", 0, "M/P[=T]",
		  "let the class path, or the module T, use a package" },
		{ "add-opens", 0, "M/P[=T]", "the same" },
		{ "add-reads", 0, "M=T", "let the module M read the module T" },
		{ "replace", 0, "OLD=NEW", "only what this upgrade would newly break" },
		{ "ignore", 0, "FILE", "leave out the findings that FILE lists" },
		{ "print-ignore", 0, NULL, "print the findings as lines for such a file" },
		{ "summary", 0, NULL, "one line for each package" },
		{ "all", 0, NULL, "also errors that are caught, or that no known call meets" },
		{ "no-optional", 0, NULL, "exit 1 for what is absent too" },
		{ "packages", 0, NULL, "add a column with the package that owns the jar" },
		FLAG_LINKAGE_WITH, FLAG_LINKAGE_JDK, FLAG_SYSTEM_ROOT, FLAG_REPO,
		FLAG_LINKAGE_STRICT, FLAG_JSON),
	.max_operands = MANY_OPERANDS,
	.run = run_linkcheck,
};

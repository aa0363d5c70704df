/* jvmdb linkcheck */
#include "linkage/linkcheck.h"

#include "cli/linkage.h"

static void replacements_release(struct replacements *replacements)
{
	free(replacements->items);
}

static int include(struct linkage *linkage, const char *name, const struct recorded_file **out)
{
	_cleanup_free_ char *real = NULL;
	int r = linkage_locate(linkage, name, &real);

	return r < 0 ? log_errno(linkage->libraries.ctx, r, name)
		     : libraries_include(&linkage->libraries, real, out);
}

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
	_cleanup_free_ char *old = NULL;
	struct replacement *added;
	int r;

	if (!sign || sign == text || !sign[1])
		return usage_error(call, "--replace takes OLD=NEW, not %s", text);
	old = strndup(text, (size_t)(sign - text));
	added = old ? ARRAY_ADD(replacements) : NULL;
	r = added ? include(linkage, old, &added->old) : -ENOMEM;
	if (r < 0)
		return r;
	r = include(linkage, sign + 1, &added->new);
	if (r >= 0 &&
	    (added->old->identity.contents & ~added->new->identity.contents &CONTENTS_JAR))
		return log_error(call->ctx, -ENOEXEC, "%s: not a jar, as %s is", sign + 1, old);
	return r;
}

/* PACKAGES and JSON may be NULL. */
static void print_finding(const struct finding *finding, const struct package_names *packages,
			  struct json *json)
{
	const char *package = packages ? package_name_of(packages, finding->jar) : NULL;

	if (!json) {
		print_row(verdict_name(finding->verdict), finding->jar, finding->class,
			  link_error_name(finding->error), finding->target, finding->why,
			  finding->provider ? finding->provider : "-",
			  packages && !package ? "-" : package, NULL);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "verdict", verdict_name(finding->verdict));
	json_string(json, "file", finding->jar);
	json_string(json, "class", finding->class);
	json_string(json, "error", link_error_name(finding->error));
	json_string(json, "target", finding->target);
	json_string(json, "why", finding->why);
	json_string(json, "provider", finding->provider);
	if (packages)
		json_string(json, "package", package);
	json_close(json, '}');
}

static int find_owners(const struct context *ctx, const struct root *root,
		       const struct findings *findings, struct package_names *packages)
{
	_cleanup_strings_ struct strings files = { 0 };

	for (size_t i = 0; i < findings->count; i++)
		if (strings_add(&files, findings->items[i].jar) < 0)
			return -ENOMEM;
	return package_names_find(ctx, root, &files, packages);
}

static int print_findings(const struct invocation *call, const struct root *root,
			  const struct findings *findings)
{
	_cleanup_package_names_ struct package_names packages = { 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	bool with_packages = flag_set(call, "packages") || flag_set(call, "replace");
	enum verdict failing = flag_set(call, "no-optional") ? VERDICT_ABSENT : VERDICT_BROKEN;
	enum verdict shown = flag_set(call, "all") ? VERDICT_POSSIBLE : VERDICT_ABSENT;
	int r = with_packages ? find_owners(call->ctx, root, findings, &packages) : 0;

	if (r < 0)
		return r;
	if (json)
		json_open(json, NULL, '[');
	for (size_t i = 0; i < findings->count && findings->items[i].verdict <= shown; i++)
		print_finding(&findings->items[i], with_packages ? &packages : NULL, json);
	if (json)
		json_close(json, ']');
	return findings->count > 0 && findings->items[0].verdict <= failing ? EXIT_NO : EXIT_YES;
}

static int run_linkcheck(const struct invocation *call)
{
	_cleanup_linkage_ struct linkage linkage = { 0 };
	_cleanup_(replacements_release) struct replacements replacements = { 0 };
	_cleanup_findings_ struct findings findings = { 0 };
	const struct strings *texts = flag_values(call, "replace");
	int r = linkage_open(call,
			     LINKAGE_DEFAULT_PATH | LINKAGE_NEEDS_JDK | LINKAGE_EXAMINES_OPERANDS |
				     (call->operands.count == 0 ? LINKAGE_NEEDS_PATH : 0),
			     &linkage);

	for (size_t i = 0; r >= 0 && i < texts->count; i++)
		r = add_replacement(call, &linkage, texts->items[i], &replacements);
	if (r < 0)
		return r;
	r = linkcheck(&linkage.libraries,
		      &(struct linkcheck_request){ &linkage.operands, &replacements }, &findings);
	return r < 0 ? r : print_findings(call, &linkage.root, &findings);
}

const struct command linkcheck_command = {
	.name = "linkcheck",
	.synopsis = "[--path P] [--replace OLD=NEW]... [--all] [JAR...]",
	.summary = "Print the references that a JVM would fail to link",
	.details =
		"With no JAR it checks every jar of the path. Each line has the verdict, the jar,\n"
		"its class, the error, what that refers to, why, and the provider. It exits 1 if\n"
		"any is broken. A library that is absent altogether may be optional.",
	.flags = FLAGS(
		FLAG_PATH, { "replace", 0, "OLD=NEW", "only what this upgrade would newly break" },
		{ "all", 0, NULL, "also errors that are caught, or that no known call meets" },
		{ "no-optional", 0, NULL, "exit 1 for what is absent too" },
		{ "packages", 0, NULL, "add a column with the package that owns the jar" },
		FLAG_LINKAGE_WITH, FLAG_LINKAGE_JDK, FLAG_SYSTEM_ROOT, FLAG_LINKAGE_STRICT,
		FLAG_JSON),
	.max_operands = MANY_OPERANDS,
	.run = run_linkcheck,
};

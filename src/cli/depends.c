/* jvmdb depends */
#include "linkage/depends.h"

#include "base/text.h"
#include "cli/depends-relations.h"
#include "cli/linkage.h"
#include "linkage/modules.h"

static void print_modules_json(const struct module_needs *needs)
{
	struct json json = { 0 };

	json_open(&json, NULL, '[');
	for (size_t i = 0; i < needs->count; i++) {
		const struct module_need *need = &needs->items[i];

		json_open(&json, NULL, '{');
		json_string(&json, "module", need->module);
		json_bool(&json, "service", need->is_indirect);
		json_string(&json, "file", need->jar);
		json_string(&json, "needed_by", need->needed_by);
		json_string(&json, "why", need->why);
		json_close(&json, '}');
	}
	json_close(&json, ']');
}

static int run_modules(const struct invocation *call)
{
	_cleanup_linkage_ struct linkage linkage = { 0 };
	_cleanup_module_needs_ struct module_needs needs = { 0 };
	_cleanup_loader_ struct loader loader = { .libraries = &linkage.libraries };
	int r = linkage_open(call, LINKAGE_NEEDS_JDK, &linkage);

	if (r >= 0)
		r = loader_add_search(&loader, &linkage.search);
	if (r < 0)
		return r;
	r = modules_find(&loader, &linkage.operands, !flag_set(call, "no-services"), NULL, &needs);
	if (r >= 0)
		r = modules_complete(call->ctx, linkage.libraries.jdk,
				     !flag_set(call, "no-services"),
				     flag_values(call, "exclude-modules"), &needs);
	r = queried_conclude(call->ctx, &linkage.queried, r);
	if (r < 0)
		return r;
	if (flag_set(call, "json"))
		print_modules_json(&needs);
	for (size_t i = 0; !flag_set(call, "json") && i < needs.count; i++) {
		const struct module_need *need = &needs.items[i];

		if (flag_set(call, "why"))
			print_row(need->module, need->jar ? need->jar : "-",
				  need->needed_by ? need->needed_by : "-", need->why, NULL);
		else
			printf("%s%c", need->module, i + 1 < needs.count ? ',' : '\n');
	}
	return EXIT_YES;
}

/* PACKAGES may be NULL. */
static void print_json(const struct dependencies *found, const struct package_names *packages)
{
	struct json json = { 0 };

	json_open(&json, NULL, '[');
	for (size_t i = 0; i < found->count; i++) {
		const struct dependency *dependency = &found->items[i];

		json_open(&json, NULL, '{');
		json_string(&json, "file", dependency->file);
		json_string(&json, "kind", kind_name(dependency->kind));
		if (packages)
			json_string(&json, "package", package_name_of(packages, dependency->file));
		json_string(&json, "class", dependency->class);
		json_string(&json, "needed_by", dependency->needed_by);
		json_open(&json, "ambiguous", '[');
		for (size_t j = 0; j < dependency->rivals.count; j++)
			json_string(&json, NULL, dependency->rivals.items[j]);
		json_close(&json, ']');
		json_close(&json, '}');
	}
	json_close(&json, ']');
}

static void print_files(const struct dependencies *found, bool why,
			const struct package_names *packages)
{
	for (size_t i = 0; i < found->count; i++) {
		const struct dependency *dependency = &found->items[i];
		const char *package = packages ? package_name_of(packages, dependency->file) : NULL;

		print_row(dependency->file, why ? dependency->class : NULL, dependency->needed_by,
			  packages && !package ? "-" : package, NULL);
	}
}

/* A package does not depend on itself, and what is built along with it has no package yet. */
static int print_packages(const struct linkage *linkage, const struct dependencies *found,
			  const struct package_names *packages)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_strings_ struct strings own = { 0 };

	for (size_t i = 0; i < linkage->operands.count; i++) {
		const char *package = package_name_of(packages, linkage->operands.items[i]);

		if (package && strings_add(&own, package) < 0)
			return -ENOMEM;
	}
	for (size_t i = 0; i < found->count; i++) {
		const char *file = found->items[i].file;
		const char *package = package_name_of(packages, file);

		if (!package && !strings_search(&linkage->given, file))
			log_warning(linkage->libraries.ctx, "%s: no package owns it", file);
		if (package && !strings_contain(&own, package) && strings_add(&names, package) < 0)
			return -ENOMEM;
	}
	strings_sort(&names);
	for (size_t i = 0; i < names.count; i++)
		print_row(names.items[i], NULL);
	return 0;
}

static int find_owners(const struct invocation *call, const struct linkage *linkage,
		       const struct dependencies *found, struct package_names *packages)
{
	_cleanup_strings_ struct strings files = { 0 };
	int r = strings_add_all(&files, &linkage->operands);

	for (size_t i = 0; r >= 0 && i < found->count; i++)
		r = strings_add(&files, found->items[i].file) < 0
			    ? -ENOMEM
			    : strings_add_all(&files, &found->items[i].rivals);
	return r < 0 ? r
		     : package_names_find(call->ctx, &linkage->queried.root,
					  linkage->libraries.packages, &files, packages);
}

/* Two jars of one package give one answer, if the answer is packages. */
static void warn_of_rivals(const struct invocation *call, const struct dependencies *found,
			   const struct package_names *packages)
{
	bool reverse = flag_set(call, "reverse");

	for (size_t i = 0; i < found->count; i++) {
		const struct dependency *dependency = &found->items[i];
		const char *package =
			packages && !reverse ? package_name_of(packages, dependency->file) : NULL;

		for (size_t j = 0; j < dependency->rivals.count; j++) {
			const char *rival = dependency->rivals.items[j];
			const char *other = package ? package_name_of(packages, rival) : NULL;

			if (!other || !streq(package, other))
				log_warning(
					call->ctx,
					reverse ? "%s is ambiguous: %s may use %s instead"
						: "%s is ambiguous: took %s, though %s would do too",
					dependency->class, dependency->file, rival);
		}
	}
}

static int run_libraries(const struct invocation *call)
{
	_cleanup_linkage_ struct linkage linkage = { 0 };
	_cleanup_dependencies_ struct dependencies found = { 0 };
	_cleanup_package_names_ struct package_names names = { 0 };
	struct package_names *packages = flag_set(call, "packages") ? &names : NULL;
	bool reverse = flag_set(call, "reverse");
	int r = linkage_open(call,
			     LINKAGE_DEFAULT_PATH |
				     (reverse ? LINKAGE_NEEDS_PATH
					      : LINKAGE_EXAMINES_OPERANDS | LINKAGE_PROPOSES),
			     &linkage);

	if (r < 0)
		return r;
	if (linkage.path.count == 0)
		log_warning(call->ctx, "no class database on the path, so only Class-Path counts");
	r = reverse ? depends_reverse(&linkage.libraries, &linkage.search, &linkage.operands,
				      &found)
		    : depends_find(&linkage.libraries, &linkage.operands, &found);
	r = queried_conclude(call->ctx, &linkage.queried, r);
	if (r >= 0 && packages)
		r = find_owners(call, &linkage, &found, packages);
	if (r < 0)
		return r;
	warn_of_rivals(call, &found, packages);
	if (flag_set(call, "json"))
		print_json(&found, packages);
	else if (packages && !flag_set(call, "why"))
		return print_packages(&linkage, &found, packages);
	else
		print_files(&found, flag_set(call, "why"), packages);
	return EXIT_YES;
}

static int run_depends(const struct invocation *call)
{
	if ((flag_set(call, "from") || flag_set(call, "pom")) && !flag_set(call, "relations"))
		return usage_error(call, "--from and --pom go with --relations");
	if (flag_set(call, "relations"))
		return flag_set(call, "modules") || flag_set(call, "reverse")
			       ? usage_error(call, "--relations excludes --reverse and --modules")
			       : run_relations(call);
	if (!flag_set(call, "modules"))
		return flag_set(call, "no-services") ||
				       flag_values(call, "exclude-modules")->count > 0
			       ? usage_error(
					 call,
					 "--no-services and --exclude-modules go with --modules")
			       : run_libraries(call);
	if (flag_set(call, "reverse") || flag_set(call, "packages"))
		return usage_error(call, "--modules excludes --reverse and --packages");
	return run_modules(call);
}

const struct command depends_command = {
	.name = "depends",
	.synopsis = "[--path P] [--packages] [--reverse|--modules|--relations] [--why] JAR...",
	.summary = "Print the libraries, packages or JDK modules that jars use",
	.flags = FLAGS(
		FLAG_PATH, { "packages", 0, NULL, "the packages that own those files" },
		{ "reverse", 0, NULL, "the jars that use each JAR or shared library" },
		{ "modules", 0, NULL, "the JDK's modules, as --add-modules takes them" },
		{ "no-services", 0, NULL, "leave out modules that are only looked for" },
		{ "exclude-modules", 0, "LIST", "leave out these modules" },
		{ "relations", 0, NULL, "what a package of the jars has to declare" },
		{ "from", 0, "PACKAGE", "a build dependency; only those and theirs provide" },
		{ "pom", 0, "JAR=POM", "a pom of JAR that is not inside it" },
		{ "why", 0, NULL, "one reason for each" }, FLAG_LINKAGE_WITH, FLAG_LINKAGE_JDK,
		FLAG_SYSTEM_ROOT, FLAG_REPO, FLAG_LINKAGE_STRICT, FLAG_JSON),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_depends,
};

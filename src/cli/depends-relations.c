#include "cli/depends-relations.h"

#include "base/text.h"
#include "cli/linkage.h"
#include "linkage/requirements.h"

static const char *or_dash(const char *text)
{
	return text ? text : "-";
}

static int find_owners(struct linkage *linkage, const struct requirements *requirements,
		       struct package_names *names)
{
	_cleanup_strings_ struct strings files = { 0 };

	for (size_t i = 0; i < requirements->libraries.count; i++)
		if (strings_add(&files, requirements->libraries.items[i].file) < 0)
			return -ENOMEM;
	return package_names_find(linkage->libraries.ctx, &linkage->queried.root,
				  linkage->libraries.packages, &files, names);
}

/* JSON may be NULL. */
static void print_requirement(const struct requirement *requirement, const char *package,
			      const char *version, bool why, struct json *json)
{
	const char *relation = requirement->optional ? "suggests" : "depends";

	if (!json) {
		print_row(relation, or_dash(package), or_dash(version), requirement->file,
			  why ? or_dash(requirement->class) : NULL, requirement->needed_by,
			  or_dash(requirement->optional), NULL);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "relation", relation);
	json_string(json, "package", package);
	json_string(json, "version", version);
	json_string(json, "file", requirement->file);
	json_string(json, "class", requirement->class);
	json_string(json, "needed_by", requirement->needed_by);
	json_string(json, "why", requirement->optional);
	json_close(json, '}');
}

static void print_runtime(const struct requirements *requirements, struct json *json)
{
	if (!json) {
		printf("java\t%u\t%s\n", requirements->release,
		       requirements->is_graphical ? "graphical" : "headless");
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "relation", "java");
	json_number(json, "release", requirements->release);
	json_bool(json, "graphical", requirements->is_graphical);
	json_close(json, '}');
}

/* The jar is the one of the operands that TEXT starts with, since a name may have an equals sign.
 */
static int add_pom(const struct invocation *call, const struct linkage *linkage, const char *text,
		   struct strings *poms)
{
	for (size_t i = 0; i < call->operands.count; i++) {
		const char *jar = call->operands.items[i];
		char *real = NULL;

		if (!starts_with(text, jar) || text[strlen(jar)] != '=')
			continue;
		return linkage_locate(linkage, jar, &real) < 0 || strings_take(poms, real) < 0
			       ? -ENOMEM
			       : strings_add(poms, text + strlen(jar) + 1);
	}
	return usage_error(call, "--pom takes JAR=POM for one of the jars, not %s", text);
}

int run_relations(const struct invocation *call)
{
	_cleanup_linkage_ struct linkage linkage = { 0 };
	_cleanup_requirements_ struct requirements requirements = { 0 };
	_cleanup_package_names_ struct package_names names = { 0 };
	_cleanup_strings_ struct strings poms = { 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int r = linkage_open(call,
			     LINKAGE_DEFAULT_PATH | LINKAGE_EXAMINES_OPERANDS | LINKAGE_PROPOSES,
			     &linkage);

	for (size_t i = 0; r >= 0 && i < flag_values(call, "pom")->count; i++)
		r = add_pom(call, &linkage, flag_values(call, "pom")->items[i], &poms);
	if (r >= 0)
		r = requirements_find(&linkage.libraries, &linkage.operands, &poms, &requirements);
	r = queried_conclude(call->ctx, &linkage.queried, r);
	if (r >= 0)
		r = find_owners(&linkage, &requirements, &names);
	if (r < 0)
		return r;
	if (json)
		json_open(json, NULL, '[');
	for (size_t i = 0; i < requirements.libraries.count; i++) {
		const struct requirement *requirement = &requirements.libraries.items[i];
		const char *name = package_name_of(&names, requirement->file);
		const struct package *package =
			name ? table_get(&linkage.packages.by_name, span_of(name)) : NULL;

		print_requirement(requirement, name, package ? package->version : NULL,
				  flag_set(call, "why"), json);
	}
	if (requirements.release > 0)
		print_runtime(&requirements, json);
	if (json)
		json_close(json, ']');
	return EXIT_YES;
}

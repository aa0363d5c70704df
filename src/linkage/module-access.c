#include "linkage/module-access.h"

#include "base/text.h"
#include "java/module-resolver.h"

/* --add-KIND=MODULE/PACKAGE=TARGETS. One that adds a read has no package. */
struct grant {
	bool is_read;
	struct span module;
	struct span package; /* a.b */
	struct span targets;
};

static struct grant grant_of(const char *option)
{
	struct grant grant = { starts_with(option, "--add-reads="), .targets = span_of(option) };

	span_split(&grant.targets, '=');
	grant.package = span_split(&grant.targets, '=');
	grant.module = span_split(&grant.package, '/');
	return grant;
}

static bool names_target(struct span targets, const struct java_module *module)
{
	if (targets.size == 0)
		return !module;
	while (targets.size > 0)
		if (span_equal(span_split(&targets, ','),
			       module ? module->info.name : span_of("ALL-UNNAMED")))
			return true;
	return false;
}

static bool is_same_package(struct span dotted, struct span internal)
{
	for (size_t i = 0; i < MIN(dotted.size, internal.size); i++)
		if (dotted.data[i] != (internal.data[i] == '/' ? '.' : internal.data[i]))
			return false;
	return dotted.size == internal.size;
}

/* With no PACKAGE, it asks whether MODULE is made to read TARGET. */
static bool is_granted(const struct strings *grants, const struct java_module *module,
		       struct span package, const struct java_module *target)
{
	for (size_t i = 0; i < grants->count; i++) {
		struct grant grant = grant_of(grants->items[i]);

		if (grant.is_read == (package.size == 0) &&
		    span_equal(grant.module, module->info.name) &&
		    is_same_package(grant.package, package) && names_target(grant.targets, target))
			return true;
	}
	return false;
}

static bool reads(const struct boot_layer *layer, const struct java_module *from,
		  const struct java_module *to)
{
	return !from || from->form == MODULE_AUTOMATIC ||
	       (to && module_set_find(table_get(&layer->reads, from->info.name), to->info.name)) ||
	       is_granted(&layer->options->grants, from, span_of(""), to);
}

/* At run time, what is open is exported too. */
static bool exports(const struct boot_layer *layer, const struct java_module *module,
		    struct span package, const struct java_module *reader)
{
	const struct jdk_package *of_jdk =
		module->form == MODULE_IN_IMAGE
			? table_get(&layer->libraries->jdk->packages, package)
			: NULL;

	if ((of_jdk &&
	     (of_jdk->exported || (!reader && table_get(&layer->java_8_packages, package)))) ||
	    module->form == MODULE_AUTOMATIC || (module->info.flags & MODULE_OPEN))
		return true;
	for (enum clause_kind kind = CLAUSE_EXPORTS; kind <= CLAUSE_OPENS; kind++)
		FOR_EACH_CLAUSE (clause, &module->info, kind)
			if (span_equal(clause->name, package) && clause_is_for(clause, reader))
				return true;
	return false;
}

const char *module_hides(const struct boot_layer *layer, const struct strings *grants,
			 const struct java_module *from, const struct java_module *to,
			 struct span package)
{
	if (from == to)
		return NULL;
	if (!reads(layer, from, to))
		return to ? "is in a module that this one does not read"
			  : "is on the class path, which a module does not read";
	if (!to || exports(layer, to, package, from) || is_granted(grants, to, package, from) ||
	    is_granted(&layer->options->grants, to, package, from))
		return NULL;
	return to->form == MODULE_IN_IMAGE ? "is in a package that the JDK does not export"
					   : "is in a package that its module does not export";
}

int module_grants_check(const struct boot_layer *layer, struct strings *warnings)
{
	for (size_t i = 0; i < layer->options->grants.count; i++) {
		const char *option = layer->options->grants.items[i];
		struct grant grant = grant_of(option);
		_cleanup_free_ char *package = class_name_internal(grant.package);
		const struct module_package *owner =
			package ? table_get(&layer->packages, span_of(package)) : NULL;
		const char *why = NULL;

		if (!package)
			return -ENOMEM;
		if (!module_set_find(&layer->resolved, grant.module))
			why = "no such module is resolved";
		else if (!grant.is_read &&
			 (!owner || !span_equal(owner->module->info.name, grant.module)))
			why = "the module has no such package";
		if (why && strings_take(warnings, text_format("%s: %s", option, why)) < 0)
			return -ENOMEM;
	}
	return 0;
}

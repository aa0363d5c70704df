#include "linkage/boot-layer.h"

#include "base/text.h"
#include "java/module-names.h"
#include "java/module-resolver.h"
#include "java/release.h"

/* The jar of a module that is resolved. */
struct module_jar {
	struct boot_layer *layer;
	struct java_module *module;
	struct code_source *source;
	struct findings *findings;
};

/* TARGET is a module, a package or a class. PROVIDER may be NULL. */
static int refuse(const struct module_jar *jar, enum link_error error, struct span target,
		  const char *why, const struct code_source *provider)
{
	return findings_add(
		jar->findings, VERDICT_BROKEN, jar->source, span_of("module-info"),
		&(struct failure){ error, { .owner = target }, why, .provider = provider });
}

static const char *new_content(const void *data, const char *path)
{
	const struct boot_layer *layer = data;
	const char *real = libraries_real(layer->libraries, path);
	const struct replacement *replacement = replacement_at(layer->replacements, real);

	return replacement ? replacement->new.path : real;
}

/* The JDK's own modules hide those of the path. */
static int find_modules(struct boot_layer *layer)
{
	const struct libraries *libraries = layer->libraries;
	const struct module_set *sets[] = { &libraries->jdk->finder.found, &layer->finder.found };
	int r = 0;

	layer->finder = (struct finder){ libraries->ctx, libraries->jdk->release, PHASE_RUN,
					 .locate = new_content, .data = layer };
	for (size_t i = 0; r >= 0 && i < layer->options->path.count; i++)
		r = finder_add_element(&layer->finder, layer->options->path.items[i]);
	for (size_t i = 0; i < ARRAY_SIZE(sets); i++)
		for (size_t j = 0; r >= 0 && j < sets[i]->count; j++)
			r = module_set_add(&layer->observable, sets[i]->items[j]);
	return r;
}

static int add_all(struct boot_layer *layer, const struct module_set *modules)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < modules->count; i++)
		r = module_set_add(&layer->resolved, module_set_find(&layer->observable,
								     modules->items[i]->info.name));
	return r;
}

static int add_root(struct boot_layer *layer, char *name)
{
	const struct module_set *system = &layer->libraries->jdk->finder.found;

	if (streq(name, "ALL-DEFAULT"))
		return resolve_default_roots(system, &layer->resolved);
	if (streq(name, "ALL-SYSTEM") || streq(name, ALL_MODULE_PATH))
		return add_all(layer, streq(name, ALL_MODULE_PATH) ? &layer->finder.found : system);
	return resolve_roots(layer->libraries->ctx, &layer->observable,
			     &(struct strings){ &name, 1, 0 }, &layer->resolved);
}

static int resolve(struct boot_layer *layer, const struct strings *named)
{
	const struct jdk_modules *jdk = layer->libraries->jdk;
	const struct module_set *found = &layer->finder.found;
	bool adds_only = named->count == 0 && layer->options->roots.count > 0;
	bool has_root = false;
	size_t modules_named = 0;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < layer->options->roots.count; i++)
		r = add_root(layer, layer->options->roots.items[i]);
	for (size_t i = 0; r >= 0 && i < found->count; i++) {
		const char *real = libraries_real(layer->libraries, found->items[i]->path);

		if (!real)
			return -ENOMEM;
		if (strings_contain(named, real)) {
			modules_named++;
			r = add_all(layer, &(struct module_set){ &found->items[i], .count = 1 });
		}
		has_root |= module_set_find(&layer->resolved, found->items[i]->info.name) != NULL;
	}
	if (r >= 0 && !has_root)
		r = add_all(layer, found);
	/* A JVM with no main module resolves the default ones too. */
	if (r >= 0 && (found->count == 0 || adds_only || layer->options->has_class_path ||
		       modules_named < named->count))
		r = resolve_default_roots(&jdk->finder.found, &layer->resolved);
	if (r >= 0 && module_set_find(&layer->observable, span_of(JAVA_BASE)))
		r = module_set_add(&layer->resolved,
				   module_set_find(&layer->observable, span_of(JAVA_BASE)));
	return r < 0 ? r
		     : resolve_closure(NULL, &layer->observable, binding_at_boot(jdk->release),
				       &layer->resolved);
}

/* Gives *OUT the package's owner, which is another if it is split. */
static int claim(struct boot_layer *layer, struct span name, struct module_package claimant,
		 const struct module_package **out)
{
	struct module_package *package = table_intern(&layer->packages, name, sizeof(*package));

	if (package && !package->module)
		*package = claimant;
	*out = package;
	return package ? 0 : -ENOMEM;
}

static int add_jdk_packages(struct boot_layer *layer)
{
	const struct table *packages = &layer->libraries->jdk->packages;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < packages->capacity; i++) {
		const struct jdk_package *package = packages->slots[i].value;
		const struct module_package *owner;

		if (package && module_set_find(&layer->resolved, package->described->info.name))
			r = claim(layer, packages->slots[i].key,
				  (struct module_package){ package->described, NULL }, &owner);
	}
	return r;
}

/* An automatic module exports all its packages. */
static int add_package(const struct module_jar *jar, struct span name)
{
	struct java_module *module = jar->module;
	struct module_clause *exports;
	struct span *added;

	if (name.size == 0 && !module->info.lists_packages)
		return refuse(jar, LINK_NO_MODULE, module->info.name,
			      "has a class that is in no package", NULL);
	if (!java_name_valid(name, '/'))
		return 0;
	added = ARRAY_ADD(&module->packages);
	if (!added)
		return -ENOMEM;
	*added = name;
	if (module->form != MODULE_AUTOMATIC)
		return 0;
	exports = ARRAY_ADD(&module->info.clauses[CLAUSE_EXPORTS]);
	if (exports)
		exports->name = name;
	return exports ? 0 : -ENOMEM;
}

static int check_own_provider(void *data, struct span name)
{
	const struct module_jar *jar = data;
	_cleanup_free_ char *class = class_name_internal(name);

	if (!class || table_get(&jar->source->packages, class_package(span_of(class))))
		return class ? 0 : -ENOMEM;
	return refuse(jar, LINK_NO_MODULE, span_of(class),
		      "is a provider that is not in the module", NULL);
}

static int list_packages(struct module_jar *jar)
{
	const struct code_source *source = jar->source;
	const struct module_info *info = &jar->module->info;
	bool is_automatic = jar->module->form == MODULE_AUTOMATIC;
	struct cause cause;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < source->packages.capacity; i++)
		if (source->packages.slots[i].value)
			r = add_package(jar, source->packages.slots[i].key);
	if (r >= 0 && is_automatic && !java_name_valid(info->name, '.'))
		r = refuse(jar, LINK_NO_MODULE, info->name, "cannot be the name of a module", NULL);
	for (size_t i = 0; r != -ENOMEM && is_automatic && i < source->services.count; i++)
		if (java_name_valid(source->services.items[i].name, '.'))
			r = code_source_providers(source, &source->services.items[i],
						  check_own_provider, jar, &cause);
	return r == -ENOMEM ? r : 0;
}

/* SPLIT is what the JVM throws if a package is. */
static int claim_packages(const struct module_jar *jar, enum link_error split)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < jar->module->packages.count; i++) {
		struct span name = jar->module->packages.items[i];
		const struct module_package *owner;
		struct cause why;

		r = claim(jar->layer, name, (struct module_package){ jar->module, jar->source },
			  &owner);
		if (r < 0 || owner->module == jar->module)
			continue;
		cause_format(&why, "is a split package, in the modules %.*s and %.*s",
			     MODULE_NAME(owner->module), MODULE_NAME(jar->module));
		r = refuse(jar, split, name, why.text, owner->source);
	}
	return r;
}

/* Notes in *SPLIT that some module reads a package from two. */
static int check_graph(const struct module_jar *jar, enum link_error *split)
{
	struct boot_layer *layer = jar->layer;
	struct module_set *reads =
		table_intern(&layer->reads, jar->module->info.name, sizeof(*reads));
	struct cause cause;
	const struct context quiet = cause_context(&cause);
	bool is_whole = true;
	int r = reads ? resolve_reads(&layer->resolved, jar->module, reads) : -ENOMEM;

	FOR_EACH_CLAUSE (required, &jar->module->info, CLAUSE_REQUIRES) {
		if (r < 0 || (required->flags & REQUIRES_STATIC) ||
		    module_set_find(&layer->resolved, required->name))
			continue;
		is_whole = false;
		r = refuse(jar, LINK_NO_MODULE, required->name,
			   "is a required module that is not found", NULL);
	}
	if (r >= 0)
		r = resolve_check(&quiet, &layer->resolved, jar->module);
	if (r == -EEXIST)
		*split = LINK_RESOLUTION;
	if (r == -ENOENT && is_whole)
		return refuse(jar, LINK_RESOLUTION, jar->module->info.name, cause.text, NULL);
	return r == -ENOMEM ? r : 0;
}

static int check_cycles(const struct module_jar *jar)
{
	_cleanup_module_set_ struct module_set ordered = { 0 };
	struct cause cause;
	const struct context quiet = cause_context(&cause);
	int r = resolve_order(&quiet, &jar->layer->resolved, &ordered);

	return r == -ELOOP ? refuse(jar, LINK_RESOLUTION, jar->module->info.name, cause.text, NULL)
			   : r;
}

static int add_module_jars(struct boot_layer *layer, struct findings *findings)
{
	_cleanup_free_ struct module_jar *jars = calloc(layer->resolved.count + 1, sizeof(*jars));
	enum link_error split = LINK_LAYER;
	size_t count = 0;
	int r = jars ? 0 : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < layer->resolved.count; i++) {
		struct java_module *module = layer->resolved.items[i];
		struct code_source *source = NULL;
		struct cause cause;

		if (module->form == MODULE_IN_IMAGE)
			continue;
		r = libraries_open(layer->libraries, module->path, &source, &cause);
		if (r < 0)
			return log_cause(layer->libraries->ctx, r, module->path, &cause);
		jars[count] = (struct module_jar){ layer, module,
						   replacements_apply(layer->replacements, source),
						   findings };
		source = jars[count].source;
		if (code_sources_add(&layer->sources, source) < 0 ||
		    (!boot_layer_module(layer, source) &&
		     table_put(&layer->modules, span_of(source->real), module) < 0))
			return -ENOMEM;
		r = list_packages(&jars[count++]);
	}
	for (size_t i = 0; r >= 0 && i < count; i++)
		r = check_graph(&jars[i], &split);
	for (size_t i = 0; r >= 0 && i < count; i++)
		r = claim_packages(&jars[i], split);
	return r < 0 || count == 0 ? r : check_cycles(&jars[0]);
}

/* The JDK has the list, with a package on each line. */
static int read_java_8_packages(struct boot_layer *layer)
{
	struct cause cause;
	struct span line;
	int r = jdk_read_resource(layer->libraries->jdk, JAVA_BASE,
				  "jdk/internal/module/jdk8_packages.dat", &layer->java_8_text,
				  &cause);

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	text_replace((char *)layer->java_8_text.data, '.', '/');
	for (struct lines lines = lines_of(buffer_span(&layer->java_8_text));
	     r >= 0 && lines_next(&lines, &line);)
		if (!table_get(&layer->java_8_packages, line))
			r = table_put(&layer->java_8_packages, line, layer);
	return r;
}

int boot_layer_open(struct boot_layer *layer, const struct strings *named,
		    struct findings *findings)
{
	int r = find_modules(layer);

	if (r >= 0)
		r = resolve(layer, named);
	if (r >= 0)
		r = add_jdk_packages(layer);
	if (r >= 0 && !release_has(layer->libraries->jdk->release, STRONG_ENCAPSULATION))
		r = read_java_8_packages(layer);
	return r < 0 ? r : add_module_jars(layer, findings);
}

static void drop_reads(void *reads)
{
	module_set_release(reads);
	free(reads);
}

void boot_layer_release(struct boot_layer *layer)
{
	table_release(&layer->java_8_packages);
	buffer_release(&layer->java_8_text);
	table_destroy(&layer->reads, drop_reads);
	table_destroy(&layer->packages, free);
	table_release(&layer->modules);
	code_sources_release(&layer->sources);
	module_set_release(&layer->resolved);
	module_set_release(&layer->observable);
	finder_release(&layer->finder);
}

const struct module_package *boot_layer_find(const struct boot_layer *layer, struct span class)
{
	return table_get(&layer->packages, class_package(class));
}

const struct java_module *boot_layer_module(const struct boot_layer *layer,
					    const struct code_source *source)
{
	return table_get(&layer->modules, span_of(source->real));
}

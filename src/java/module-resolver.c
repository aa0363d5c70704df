#include "java/module-resolver.h"

#include "format/classfile.h"
#include "java/release.h"

enum binding binding_at_boot(unsigned release)
{
	return release_has(release, BINDS_INCUBATORS) ? BIND_ALL : BIND_STABLE;
}

int resolve_roots(const struct context *ctx, const struct module_set *observable,
		  const struct strings *names, struct module_set *resolved)
{
	for (size_t i = 0; i < names->count; i++) {
		struct java_module *module = module_set_find(observable, span_of(names->items[i]));

		if (!module)
			return log_error(ctx, -ENOENT,
					 "module %s not found in the JDK or on the module path",
					 names->items[i]);
		if (module_set_add(resolved, module) < 0)
			return -ENOMEM;
	}
	return 0;
}

int resolve_default_roots(const struct module_set *system, struct module_set *resolved)
{
	for (size_t i = 0; i < system->count; i++) {
		struct java_module *module = system->items[i];

		FOR_EACH_CLAUSE (exports, &module->info, CLAUSE_EXPORTS)
			if (exports->operands.count == 0 &&
			    !(module->info.resolution & RESOLUTION_NOT_BY_DEFAULT) &&
			    module_set_add(resolved, module) < 0)
				return -ENOMEM;
	}
	return 0;
}

/* One automatic module stands for them all. */
static int add_automatic(const struct module_set *all, struct module_set *set)
{
	bool has_one = false;

	for (size_t i = 0; i < set->count; i++)
		has_one |= set->items[i]->form == MODULE_AUTOMATIC;
	for (size_t i = 0; has_one && i < all->count; i++)
		if (all->items[i]->form == MODULE_AUTOMATIC &&
		    module_set_add(set, all->items[i]) < 0)
			return -ENOMEM;
	return 0;
}

static int add_required(const struct context *ctx, const struct module_set *observable,
			const struct java_module *module, struct module_set *resolved)
{
	FOR_EACH_CLAUSE (required, &module->info, CLAUSE_REQUIRES) {
		struct java_module *other = module_set_find(observable, required->name);

		if ((required->flags & REQUIRES_STATIC) || (!other && !ctx))
			continue;
		if (!other)
			return log_error(ctx, -ENOENT, "module %.*s not found, required by %.*s",
					 SPAN_ARGS(required->name), MODULE_NAME(module));
		if (module_set_add(resolved, other) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int add_providers(const struct module_set *observable, const struct table *used,
			 enum binding binding, struct module_set *resolved)
{
	for (size_t i = 0; binding != BIND_NOTHING && i < observable->count; i++) {
		struct java_module *module = observable->items[i];

		if (binding == BIND_STABLE && (module->info.resolution & RESOLUTION_INCUBATING))
			continue;
		FOR_EACH_CLAUSE (provides, &module->info, CLAUSE_PROVIDES)
			if (table_get(used, provides->name) && module_set_add(resolved, module) < 0)
				return -ENOMEM;
	}
	return 0;
}

int resolve_closure(const struct context *ctx, const struct module_set *observable,
		    enum binding binding, struct module_set *resolved)
{
	_cleanup_table_ struct table used = { 0 };

	for (size_t i = 0; i < resolved->count; i++) {
		struct java_module *module = resolved->items[i];
		int r = add_required(ctx, observable, module, resolved);

		if (r < 0)
			return r;
		FOR_EACH_CLAUSE (uses, &module->info, CLAUSE_USES)
			if (!table_get(&used, uses->name) &&
			    table_put(&used, uses->name, module) < 0)
				return -ENOMEM;
		if (i + 1 == resolved->count &&
		    (add_providers(observable, &used, binding, resolved) < 0 ||
		     (!ctx && add_automatic(observable, resolved) < 0)))
			return -ENOMEM;
	}
	module_set_sort(resolved);
	return 0;
}

/* Adds the resolved modules that MODULE requires with all these FLAGS. */
static int add_requires(const struct module_set *resolved, const struct java_module *module,
			unsigned flags, struct module_set *set)
{
	FOR_EACH_CLAUSE (required, &module->info, CLAUSE_REQUIRES) {
		struct java_module *other = module_set_find(resolved, required->name);

		if (other && (required->flags & flags) == flags && module_set_add(set, other) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* The modules that the search has come through, from the last one back. */
struct trail {
	const struct java_module *module;
	const struct trail *before;
};

static void append_cycle(const struct trail *trail, const struct java_module *first,
			 struct buffer *text)
{
	if (trail->module != first && trail->before)
		append_cycle(trail->before, first, text);
	buffer_printf(text, "%.*s -> ", MODULE_NAME(trail->module));
}

struct ordering {
	const struct context *ctx;
	const struct module_set *resolved;
	struct module_set entered;
	struct module_set *ordered;
};

static void ordering_release(struct ordering *ordering)
{
	module_set_release(&ordering->entered);
}

static int visit(struct ordering *ordering, struct java_module *module, const struct trail *before)
{
	_cleanup_module_set_ struct module_set next = { 0 };
	_cleanup_buffer_ struct buffer cycle = { 0 };
	const struct trail trail = { module, before };

	if (module_set_find(ordering->ordered, module->info.name))
		return 0;
	if (before && module_set_find(&ordering->entered, module->info.name)) {
		append_cycle(before, module, &cycle);
		return log_error(ordering->ctx, -ELOOP,
				 "modules require each other in a cycle: %s%.*s",
				 buffer_text(&cycle), MODULE_NAME(module));
	}
	if (module_set_add(&ordering->entered, module) < 0 ||
	    add_requires(ordering->resolved, module, 0, &next) < 0)
		return -ENOMEM;
	module_set_sort(&next);
	for (size_t i = 0; i < next.count; i++) {
		int r = visit(ordering, next.items[i], &trail);

		if (r < 0)
			return r;
	}
	return module_set_add(ordering->ordered, module);
}

int resolve_order(const struct context *ctx, const struct module_set *resolved,
		  struct module_set *ordered)
{
	_cleanup_(ordering_release) struct ordering ordering = { ctx, resolved,
								 .ordered = ordered };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < resolved->count; i++)
		r = visit(&ordering, resolved->items[i], NULL);
	return r;
}

int resolve_reads(const struct module_set *resolved, const struct java_module *module,
		  struct module_set *reads)
{
	int r = add_requires(resolved, module, 0, reads);

	for (size_t i = 0; r >= 0 && module->form == MODULE_AUTOMATIC && i < resolved->count; i++)
		if (resolved->items[i] != module)
			r = module_set_add(reads, resolved->items[i]);
	for (size_t i = 0; r >= 0 && i < reads->count; i++)
		r = add_requires(resolved, reads->items[i], REQUIRES_TRANSITIVE, reads);
	if (r >= 0 && module->form != MODULE_AUTOMATIC)
		r = add_automatic(resolved, reads);
	module_set_sort(reads);
	return r;
}

bool clause_is_for(const struct module_clause *clause, const struct java_module *reader)
{
	for (size_t i = 0; reader && i < clause->operands.count; i++)
		if (span_equal(clause->operands.items[i], reader->info.name))
			return true;
	return clause->operands.count == 0;
}

static int report_split(const struct context *ctx, const struct java_module *module,
			const struct java_module *first, const struct java_module *second,
			struct span package)
{
	_cleanup_free_ char *name = class_name_text(package);

	if (!name)
		return -ENOMEM;
	if (first == module)
		return log_error(
			ctx, -EEXIST,
			"split package: module %.*s contains package %s, and module %.*s exports it to %.*s",
			MODULE_NAME(module), name, MODULE_NAME(second), MODULE_NAME(module));
	return log_error(
		ctx, -EEXIST,
		"split package: modules %.*s and %.*s both export package %s to module %.*s",
		MODULE_NAME(first), MODULE_NAME(second), name, MODULE_NAME(module));
}

static int check_services(const struct context *ctx, const struct java_module *module,
			  const struct table *suppliers, enum clause_kind kind)
{
	FOR_EACH_CLAUSE (clause, &module->info, kind) {
		_cleanup_free_ char *service = NULL;

		if (table_get(suppliers, class_package(clause->name)))
			continue;
		service = class_name_text(clause->name);
		if (!service)
			return -ENOMEM;
		return log_error(ctx, -ENOENT,
				 "module %.*s %s %s, but reads no module that exports its package",
				 MODULE_NAME(module), kind == CLAUSE_USES ? "uses" : "provides",
				 service);
	}
	return 0;
}

int resolve_check(const struct context *ctx, const struct module_set *resolved,
		  struct java_module *module)
{
	_cleanup_module_set_ struct module_set reads = { 0 };
	_cleanup_table_ struct table suppliers = { 0 };
	int r = resolve_reads(resolved, module, &reads);

	for (size_t i = 0; r >= 0 && i < module->packages.count; i++)
		r = table_put(&suppliers, module->packages.items[i], module);
	for (size_t i = 0; r >= 0 && i < reads.count; i++) {
		FOR_EACH_CLAUSE (exports, &reads.items[i]->info, CLAUSE_EXPORTS) {
			const struct java_module *first = table_get(&suppliers, exports->name);

			if (!clause_is_for(exports, module))
				continue;
			if (first)
				return report_split(ctx, module, first, reads.items[i],
						    exports->name);
			if (table_put(&suppliers, exports->name, reads.items[i]) < 0)
				return -ENOMEM;
		}
	}
	if (r < 0 || module->form == MODULE_AUTOMATIC)
		return r;
	r = check_services(ctx, module, &suppliers, CLAUSE_USES);
	return r < 0 ? r : check_services(ctx, module, &suppliers, CLAUSE_PROVIDES);
}

int resolve_find_split(const struct module_set *resolved, struct split_package *split)
{
	_cleanup_table_ struct table owners = { 0 };

	*split = (struct split_package){ 0 };
	for (size_t i = 0; i < resolved->count; i++) {
		struct java_module *module = resolved->items[i];

		for (size_t j = 0; j < module->packages.count; j++) {
			struct span name = module->packages.items[j];
			const struct java_module *owner = table_get(&owners, name);

			if (owner) {
				*split = (struct split_package){ name, { owner, module } };
				return 0;
			}
			if (table_put(&owners, name, module) < 0)
				return -ENOMEM;
		}
	}
	return 0;
}

#include "java/module-set.h"

void java_module_free(struct java_module *module)
{
	free(module->path);
	jar_entries_release(&module->versioned);
	jar_close(&module->jar);
	mapping_close(&module->mapping);
	buffer_release(&module->descriptor);
	module_info_release(&module->info);
	free(module->packages.items);
	strings_release(&module->owned);
	free(module);
}

int module_set_add(struct module_set *set, struct java_module *module)
{
	struct java_module **slot;

	if (module_set_find(set, module->info.name))
		return 0;
	slot = ARRAY_ADD(set);
	if (!slot)
		return -ENOMEM;
	*slot = module;
	return table_put(&set->by_name, module->info.name, module);
}

struct java_module *module_set_find(const struct module_set *set, struct span name)
{
	return table_get(&set->by_name, name);
}

static int compare_modules(const void *a, const void *b)
{
	return span_compare((*(struct java_module *const *)a)->info.name,
			    (*(struct java_module *const *)b)->info.name);
}

void module_set_sort(struct module_set *set)
{
	ARRAY_SORT(set, compare_modules);
}

void module_set_release(struct module_set *set)
{
	free(set->items);
	table_release(&set->by_name);
	*set = (struct module_set){ 0 };
}

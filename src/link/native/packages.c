#include "link/native/packages.h"

#include "base/text.h"
#include "format/classfile.h"
#include "format/jimage-preview.h"
#include "java/module-names.h"

static int compare_spans(const void *a, const void *b)
{
	return span_compare(*(const struct span *)a, *(const struct span *)b);
}

/* To the JDK, the directory a/b.c is of the package a.b.c. */
static int read_dots_as_slashes(struct java_module *module, struct span *package)
{
	char *copy = text_replace(span_dup(*package), '.', '/');

	if (strings_take(&module->owned, copy) < 0)
		return -ENOMEM;
	*package = span_of(copy);
	return 0;
}

static int collect(struct java_module *module, bool previews, struct cause *cause)
{
	_cleanup_table_ struct table seen = { 0 };

	for (size_t i = 0; i < module->contents->resources.count; i++) {
		struct span name = module->contents->resources.items[i].name;
		struct span package = class_package(previews ? jimage_previewed(name) : name);
		struct span *added;

		if (package.size == 0 && span_ends_with(name, ".class") &&
		    !span_is(name, MODULE_INFO) && !module->info.lists_packages)
			return cause_set(cause, -EBADMSG,
					 "%.*s is in no package, which a module does not allow",
					 SPAN_ARGS(name));
		if (span_contains(package, '.') && read_dots_as_slashes(module, &package) < 0)
			return -ENOMEM;
		if (package.size == 0 || table_get(&seen, package))
			continue;
		if (table_put(&seen, package, module) < 0)
			return -ENOMEM;
		if (!java_name_valid(package, '/'))
			continue;
		added = ARRAY_ADD(&module->packages);
		if (!added)
			return -ENOMEM;
		*added = package;
	}
	ARRAY_SORT(&module->packages, compare_spans);
	return 0;
}

static int mismatch(struct span package, const char *what, struct cause *cause)
{
	_cleanup_free_ char *name = class_name_text(package);

	return name ? cause_set(cause, -EBADMSG, "package %s %s", name, what) : -ENOMEM;
}

static int require(const struct java_module *module, struct span package, struct cause *cause)
{
	if (ARRAY_FIND(&module->packages, &package, compare_spans))
		return 0;
	return mismatch(package, "is in " MODULE_INFO ", but the module has nothing of it", cause);
}

static int check_named(const struct java_module *module, struct cause *cause)
{
	const struct module_info *info = &module->info;
	int r = info->main_class.size > 0 ? require(module, class_package(info->main_class), cause)
					  : 0;

	for (enum clause_kind kind = CLAUSE_EXPORTS; kind <= CLAUSE_OPENS; kind++)
		FOR_EACH_CLAUSE (clause, info, kind)
			if (r >= 0)
				r = require(module, clause->name, cause);
	FOR_EACH_CLAUSE (provides, info, CLAUSE_PROVIDES)
		for (size_t i = 0; r >= 0 && i < provides->operands.count; i++)
			r = require(module, class_package(provides->operands.items[i]), cause);
	for (size_t i = 0; r >= 0 && i < info->packages.count; i++)
		r = require(module, info->packages.items[i], cause);
	return r;
}

static int check_listed(struct java_module *module, struct cause *cause)
{
	ARRAY_SORT(&module->info.packages, compare_spans);
	for (size_t i = 0; i < module->packages.count; i++)
		if (!ARRAY_FIND(&module->info.packages, &module->packages.items[i], compare_spans))
			return mismatch(module->packages.items[i],
					"is in the module, but " MODULE_INFO " does not list it",
					cause);
	return 0;
}

int packages_list(struct java_module *module, bool previews, struct cause *cause)
{
	_cleanup_buffer_ struct buffer descriptor = { 0 };
	int r = collect(module, previews, cause);

	if (r >= 0)
		r = check_named(module, cause);
	if (r < 0)
		return r;
	if (module->info.lists_packages || module->packages.count == 0) {
		buffer_append(&descriptor, module->info.bytes);
		r = check_listed(module, cause);
	} else {
		r = module_info_add_packages(&module->info, &module->packages, &descriptor, cause);
	}
	return r < 0 ? r : link_module_put(module, MODULE_INFO, &descriptor);
}

#include "jdk/modules.h"

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"

static int add_package(struct jdk_modules *modules, const struct java_module *module,
		       const char *module_name, struct span name, bool exported)
{
	struct jdk_package *package = table_intern(&modules->packages, name, sizeof(*package));

	if (!package)
		return -ENOMEM;
	*package = (struct jdk_package){ module_name, module, package->exported || exported };
	return 0;
}

static int add_packages(struct jdk_modules *modules, const char *name)
{
	const struct java_module *module = module_set_find(&modules->finder.found, span_of(name));

	if (!module)
		return 0;
	for (size_t i = 0; i < module->info.packages.count; i++)
		if (add_package(modules, module, name, module->info.packages.items[i], false) < 0)
			return -ENOMEM;
	FOR_EACH_CLAUSE (exports, &module->info, CLAUSE_EXPORTS)
		if (add_package(modules, module, name, exports->name,
				exports->operands.count == 0) < 0)
			return -ENOMEM;
	return 0;
}

int jdk_modules_open(const struct context *ctx, const struct jdk *jdk, struct jdk_modules *modules)
{
	struct cause cause;
	int r;

	modules->release = jdk->feature;
	modules->path = path_join(jdk->home, "lib/modules");
	r = modules->path ? mapping_open(modules->path, &modules->file) : -ENOMEM;
	if (r < 0)
		return log_errno(ctx, r, modules->path);
	r = jimage_open(&modules->image, modules->file.bytes, JIMAGE_NO_PACKAGES, &cause);
	if (r < 0)
		return log_cause(ctx, r, modules->path, &cause);
	modules->finder = (struct finder){ ctx, .is_lenient = true };
	r = finder_add_image(&modules->finder, &modules->image, modules->path);
	for (size_t i = 0; r >= 0 && i < modules->image.modules.count; i++)
		r = add_packages(modules, modules->image.modules.items[i].name);
	return r;
}

void jdk_modules_close(struct jdk_modules *modules)
{
	table_destroy(&modules->packages, free);
	finder_release(&modules->finder);
	jimage_close(&modules->image);
	mapping_close(&modules->file);
	free(TAKE_PTR(modules->path));
}

const struct jdk_package *jdk_package_of(const struct jdk_modules *modules, struct span class)
{
	return table_get(&modules->packages, class_package(class));
}

int jdk_read_resource(const struct jdk_modules *modules, const char *module, const char *path,
		      struct buffer *out, struct cause *cause)
{
	_cleanup_free_ char *name = text_format("/%s/%s", module, path);
	_cleanup_buffer_ struct buffer scratch = { 0 };
	_cleanup_jimage_ struct jimage one = { 0 };
	const struct jimage_resource *resource;
	struct span bytes;
	int r = name ? jimage_open_one(&one, modules->file.bytes, name, cause) : -ENOMEM;

	if (r < 0)
		return r;
	resource = jimage_find(jimage_module(&one, module), path);
	r = resource ? jimage_read(&one, resource, &scratch, &bytes, cause) : -ENOENT;
	if (r < 0)
		return r;
	buffer_append(out, bytes);
	return buffer_status(out);
}

int jdk_read_class(const struct jdk_modules *modules, struct span class, struct buffer *out,
		   struct cause *cause)
{
	const struct jdk_package *package = jdk_package_of(modules, class);
	_cleanup_free_ char *path = NULL;

	if (!package)
		return -ENOENT;
	path = text_format("%.*s.class", SPAN_ARGS(class));
	return path ? jdk_read_resource(modules, package->module, path, out, cause) : -ENOMEM;
}

#include "link/modules.h"

#include "base/text.h"
#include "java/module-resolver.h"
#include "jmods/packaged.h"
#include "jmods/record/recorder.h"

int link_select(const struct install *install, const struct module_set *path,
		const struct strings *roots, struct strings *modules)
{
	_cleanup_(finder_release) struct finder image = { install->ctx, .is_lenient = true };
	_cleanup_module_set_ struct module_set resolved = { 0 };
	int r = finder_add_image(&image, &install->image, install->image_path);

	if (r < 0)
		return r;
	r = resolve_roots(&silent_context, &image.found, roots, &resolved);
	if (r >= 0)
		r = resolve_closure(&silent_context, &image.found, BIND_NOTHING, &resolved);
	for (size_t i = 0; r >= 0 && i < resolved.count; i++)
		r = module_set_find(path, resolved.items[i]->info.name)
			    ? -EEXIST
			    : strings_take(modules, span_dup(resolved.items[i]->info.name));
	if (r < 0)
		strings_release(modules);
	return r == -ENOMEM ? r : 0;
}

static char *find_jmod(const struct module_set *path, const char *jmods, const char *name)
{
	const struct java_module *found = module_set_find(path, span_of(name));
	char *file;

	if (found)
		return strdup(found->form == MODULE_JMOD ? found->path : "");
	file = jmods ? text_format("%s/%s" JMOD_SUFFIX, jmods, name) : strdup("");
	if (file && !file_exists(file))
		file[0] = '\0';
	return file;
}

int link_record_image(const struct context *ctx, const char *image, const struct module_set *path,
		      const char *jmods)
{
	_cleanup_install_ struct install install = { 0 };
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_record_ struct record record = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = install_open(ctx, &(struct install_request){ .place.home = image }, &install);

	if (r < 0 || !jimage_module(&install.image, "jdk.jlink"))
		return r;
	for (size_t i = 0; r >= 0 && i < install.image.modules.count; i++)
		r = strings_take(&paths,
				 find_jmod(path, jmods, install.image.modules.items[i].name));
	if (r < 0)
		return r;
	r = record_make(&install, RECORD_IMAGE, &paths, &record);
	if (r < 0)
		return r;
	r = lock_acquire(ctx, install.record_path, &lock);
	if (r < 0)
		return r;
	r = record_save(&install, &record, &lock);
	return MIN(r, 0);
}

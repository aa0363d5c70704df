#include "java/module-path.h"

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "format/jmod.h"
#include "format/module-info.h"

static bool is_module_info(struct span name, bool jmod)
{
	if (jmod)
		return span_is(name, JMOD_MODULE_INFO);
	return span_is(name, MODULE_INFO) || (span_starts_with(name, "META-INF/versions/") &&
					      span_ends_with(name, "/" MODULE_INFO));
}

/* Leaves BYTES empty if there is none. */
static int read_from_archive(const char *path, bool jmod, struct buffer *bytes)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_zip_ struct zip zip = { 0 };
	struct zip_entry entry;
	struct cause cause;
	size_t position = 0;
	int r = file_open(path, &file);

	if (r >= 0)
		r = zip_open(&zip, &file, &cause);
	while (r > 0 && (r = zip_next(&zip, &position, &entry, &cause)) > 0)
		if (is_module_info(entry.name, jmod))
			return zip_read(&zip, &entry, CLASS_MAX_SIZE, bytes, &cause);
	return r;
}

/* Returns 1 if FILE is a module, or 0. */
static int add_module(struct module_path *path, const char *file)
{
	_cleanup_free_ char *exploded = path_join(file, MODULE_INFO);
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_module_info_ struct module_info info = { 0 };
	bool packed = !is_directory(file);
	bool jmod = packed && ends_with(file, ".jmod");
	struct path_module *module;
	struct cause cause;
	int r;

	if (!exploded)
		return -ENOMEM;
	if (packed && !jmod && !ends_with(file, ".jar"))
		return 0;
	r = packed ? read_from_archive(file, jmod, &bytes)
		   : file_load(exploded, CLASS_MAX_SIZE, &bytes);
	if (r >= 0)
		r = module_info_parse(&info, buffer_span(&bytes), &cause);
	if (r < 0)
		return r == -ENOMEM ? r : 0;

	module = ARRAY_ADD(&path->modules);
	if (!module)
		return -ENOMEM;
	*module = (struct path_module){ span_dup(info.name), jmod ? strdup(file) : NULL };
	return module->name && (module->jmod || !jmod) ? 1 : -ENOMEM;
}

int module_path_add(struct module_path *path, const char *element)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = add_module(path, element);

	if (r != 0)
		return MIN(r, 0);
	if (directory_list(element, &names) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *file = path_join(element, names.items[i]);

		r = file ? add_module(path, file) : -ENOMEM;
	}
	return MIN(r, 0);
}

const struct path_module *module_path_find(const struct module_path *path, const char *name)
{
	for (size_t i = 0; i < path->modules.count; i++)
		if (streq(path->modules.items[i].name, name))
			return &path->modules.items[i];
	return NULL;
}

void module_path_release(struct module_path *path)
{
	for (size_t i = 0; i < path->modules.count; i++) {
		free(path->modules.items[i].name);
		free(path->modules.items[i].jmod);
	}
	free(path->modules.items);
	*path = (struct module_path){ 0 };
}

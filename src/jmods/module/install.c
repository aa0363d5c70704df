#include "jmods/module/install.h"

#include "base/path.h"
#include "base/text.h"
#include "jdk/apk.h"
#include "jdk/switch-names.h"
#include "jdk/vm.h"
#include "jmods/module/launcher.h"

static int list_image(struct install *install, enum jimage_listing listing)
{
	struct cause cause;
	int r = jimage_open(&install->image, install->image_file.bytes, listing, &cause);

	if (r >= 0 && !jimage_module(&install->image, JAVA_BASE))
		r = cause_set(&cause, -EBADMSG, "the module image has no " JAVA_BASE);
	/* A module's name becomes a file's, and a line of a stamp. */
	for (size_t i = 0; r >= 0 && i < install->image.modules.count; i++) {
		const char *name = install->image.modules.items[i].name;

		if (name[0] == '.' || strpbrk(name, "/ \t\r\n"))
			r = cause_set(&cause, -EBADMSG, "'%s' cannot be a module's name", name);
	}
	return r < 0 ? log_cause(install->ctx, r, install->image_path, &cause) : 0;
}

static int open_image(struct install *install, const struct install_request *request)
{
	_cleanup_location_ struct location location = { 0 };
	int r = jdk_files_find(&install->files, "lib/modules", &location);

	if (r >= 0)
		r = mapping_open(location.path, &install->image_file);
	if (r == -ENOMEM)
		return r;
	if (r < 0)
		return log_error(install->ctx, r,
				 "%s: not a whole JDK of version 11 or later: lib/modules: %s",
				 request->place.home, error_text(r));

	install->image_path = TAKE_PTR(location.path);
	return list_image(install, request->shallow ? JIMAGE_NO_PACKAGES : JIMAGE_ALL);
}

char *local_record_path(const char *home, const char *lib)
{
	char *outside;

	if (apk_record_path(home, &outside) < 0)
		return NULL;
	return outside ? outside : path_join(lib, LOCAL_RECORD_NAME);
}

static char *choose_record(const struct install *install, enum record_choice choice)
{
	_cleanup_free_ char *lib = install_path(install, "lib");
	_cleanup_free_ char *usual = lib ? path_join(lib, RECORD_NAME) : NULL;
	_cleanup_free_ char *local = lib ? local_record_path(install->files.home, lib) : NULL;

	if (!usual || !local)
		return NULL;
	if (file_exists(usual) || (choice == RECORD_WITHIN && !path_within(local, lib)))
		return TAKE_PTR(usual);
	return choice == RECORD_LOCAL || file_exists(local) ? TAKE_PTR(local) : TAKE_PTR(usual);
}

int install_open(const struct context *ctx, const struct install_request *request,
		 struct install *install)
{
	_cleanup_free_ char *view_link = NULL;
	int r;

	install->ctx = ctx;
	r = jdk_files_open(ctx, &request->place, &install->files);
	if (r < 0)
		return r;

	view_link = path_join(install->files.home, VIEW_LINK);
	install->record_path = choose_record(install, request->record_choice);
	if (!view_link || !install->record_path)
		return -ENOMEM;
	if (file_exists(view_link))
		return log_error(ctx, -EINVAL, "%s: a view; name the JDK itself",
				 request->place.home);

	r = open_image(install, request);
	if (r < 0)
		return r;
	r = rules_load(ctx, request->rules, &install->rules);
	for (size_t i = 0; r >= 0 && request->whole && i < request->whole->count; i++)
		r = rules_add(&install->rules, span_of(RULE_OPTIONAL),
			      span_of(request->whole->items[i]));
	return r;
}

void install_close(struct install *install)
{
	jimage_close(&install->image);
	mapping_close(&install->image_file);
	rules_release(&install->rules);
	jdk_files_close(&install->files);
	free(install->image_path);
	free(install->record_path);
	*install = (struct install){ 0 };
}

char *install_path(const struct install *install, const char *name)
{
	_cleanup_free_ char *path = path_join(install->files.home, name);
	_cleanup_free_ char *real = path ? realpath(path, NULL) : NULL;
	struct location location = { 0 };
	int r;

	if (!path || (real ? streq(real, path) : !is_symlink(path)))
		return TAKE_PTR(path);
	r = jdk_files_find(&install->files, name, &location);
	if (r >= 0 || r == -ENOMEM)
		return location.path;
	/* The link leads nowhere inside the root, and the host must not follow it either. */
	return text_format("/dev/null%s", path);
}

int install_map(const struct install *install, const char *name, struct mapping *file,
		bool *outside)
{
	_cleanup_location_ struct location location = { 0 };
	const struct launcher *launcher = launcher_at(name);
	int r = jdk_files_find(&install->files, name, &location);

	if (r < 0)
		return r;
	r = mapping_open(location.path, file);
	if (r < 0)
		return r;
	if (outside)
		*outside = location.outside;
	if (streq(name, VM_LIST) && vm_list_is_edited(file->bytes)) {
		mapping_close(file);
		return install_map(install, STOCK_VM_LIST, file, outside);
	}
	if (!launcher || !launcher_is_wrapper(file->bytes))
		return 0;

	mapping_close(file);
	r = install_map(install, launcher->stock, file, outside);
	return r == -ENOENT ? install_map(install, launcher->local_stock, file, outside) : r;
}

int install_read(const struct install *install, const struct jimage_resource *resource,
		 struct buffer *scratch, struct span *content)
{
	struct cause cause;
	int r = jimage_read(&install->image, resource, scratch, content, &cause);

	return r < 0 ? log_cause(install->ctx, r, install->image_path, &cause) : 0;
}

bool install_resource_is(const struct install *install, const struct jimage_resource *resource,
			 const char *keyword)
{
	return streq(resource->module, JAVA_BASE) &&
	       rules_match(&install->rules, keyword, resource->name);
}

int install_digest_module(const struct install *install, const struct jimage_module *module,
			  struct digest *digest)
{
	_cleanup_buffer_ struct buffer scratch = { 0 };
	_cleanup_buffer_ struct buffer list = { 0 };

	for (size_t i = 0; i < module->count; i++) {
		struct span content;
		struct digest one;
		int r = install_read(install, &module->items[i], &scratch, &content);

		if (r < 0)
			return r;
		if (digest_within(&install->image_file, content, &one) < 0)
			return -ENOMEM;
		buffer_append(&list, span_of(module->items[i].name));
		buffer_append_byte(&list, '\0');
		buffer_append(&list, HASH_SPAN(one));
	}
	*digest = digest_of(buffer_span(&list));
	return buffer_status(&list);
}

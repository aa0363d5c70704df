#include "jmods/view.h"

#include <sys/stat.h>

#include "base/atomic.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "jdk/switch.h"
#include "jmods/module/launcher.h"

static int make_link(const struct context *ctx, const char *target, const char *directory,
		     const char *name)
{
	_cleanup_free_ char *path = path_join(directory, name);

	if (!path || !target)
		return -ENOMEM;
	return symlink(target, path) < 0 ? log_errno(ctx, last_error(), path) : 0;
}

static int make_directory(const struct context *ctx, const char *path)
{
	if (!path)
		return -ENOMEM;
	return mkdir(path, 0755) < 0 || chmod(path, 0755) < 0 ? log_errno(ctx, last_error(), path)
							      : 0;
}

/* Links to each of NAMES in FROM, apart from hidden ones and SKIPPED. */
static int link_all(const struct context *ctx, const char *from, const struct strings *names,
		    const char *directory, const char *skipped)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < names->count; i++) {
		const char *name = names->items[i];
		_cleanup_free_ char *target = path_join(from, name);

		if (name[0] != '.' && !streq(name, skipped))
			r = make_link(ctx, target, directory, name);
	}
	return r;
}

static int link_entries(const struct install *install, const char *directory)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(install->files.home, &names);

	return r < 0 ? log_errno(install->ctx, r, install->files.home)
		     : link_all(install->ctx, install->files.home, &names, directory, "jmods");
}

int view_link_home(const struct install *install, const struct packaged *own, const char *directory)
{
	_cleanup_free_ char *jmods = path_join(directory, "jmods");
	int r = link_entries(install, directory);

	if (r < 0)
		return r;
	r = make_directory(install->ctx, jmods);
	return r < 0 ? r : link_all(install->ctx, own->path, &own->extra, jmods, "");
}

static int write_file(const struct context *ctx, const char *directory, const char *name,
		      mode_t mode, struct span content)
{
	_cleanup_free_ char *path = path_join(directory, name);
	struct output output;
	int r;

	if (!path)
		return -ENOMEM;
	unlink(path);
	output = output_create(path, mode);
	output_write(&output, content);
	r = output_close(&output, true);
	return r < 0 ? log_errno(ctx, r, path) : 0;
}

static int write_script(const struct context *ctx, const char *directory, const char *name,
			struct buffer *script)
{
	int r = script->failed ? -ENOMEM
			       : write_file(ctx, directory, name, 0755, buffer_span(script));

	buffer_truncate(script, 0);
	return r;
}

/* A link to the lib of an enabled JDK would show the files that enable it. */
static int add_stock_lib(const struct install *install, const char *directory)
{
	_cleanup_free_ char *from = path_join(install->files.home, "lib");
	_cleanup_free_ char *lib = path_join(directory, "lib");
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_mapping_ struct mapping list = { 0 };
	int r = from && lib ? directory_list(from, &names) : -ENOMEM;

	if (r >= 0)
		r = install_map(install, VM_LIST, &list, NULL);
	if (r < 0)
		return log_errno(install->ctx, r, from);
	unlink(lib);
	r = make_directory(install->ctx, lib);
	if (r < 0)
		return r;
	r = link_all(install->ctx, from, &names, lib, SWITCH_VM);
	return r < 0 ? r : write_file(install->ctx, directory, VM_LIST, 0644, list.bytes);
}

/* A launcher finds its home by its real path, so a link to it would not show the view. */
static int add_command(const struct install *install, const char *directory, const char *name,
		       const char *program)
{
	static const char sign[] = "JLI_Launch";
	_cleanup_free_ char *path = path_join("bin", name);
	_cleanup_free_ char *target = path ? path_join(install->files.home, path) : NULL;
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_buffer_ struct buffer script = { 0 };
	const struct launcher *launcher;
	int r = target ? install_map(install, path, &file, NULL) : -ENOMEM;

	if (r == -ENOMEM)
		return r;
	if (r < 0 || !span_has(file.bytes, sign))
		return make_link(install->ctx, target, directory, path);

	launcher = launcher_at(path);
	launcher_write_relay(&script, name, VIEW_LINK);
	r = write_script(install->ctx, directory, launcher ? launcher->stock : path, &script);
	if (r < 0 || !launcher)
		return r;
	/* Through jvmdb, these notice when the view has gone stale. */
	launcher_write_wrapper(&script, launcher, launcher->stock, program);
	return write_script(install->ctx, directory, path, &script);
}

static int add_commands(const struct install *install, const char *directory, const char *program)
{
	_cleanup_free_ char *bin = path_join(directory, "bin");
	_cleanup_strings_ struct strings names = { 0 };
	int r = bin ? jdk_files_list(&install->files, "bin", &names) : -ENOMEM;

	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(install->ctx, r, install->files.home);
	unlink(bin);
	r = make_directory(install->ctx, bin);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		if (names.items[i][0] != '.' && !streq(names.items[i], path_name(LAUNCHER_SHIM)))
			r = add_command(install, directory, names.items[i], program);
	return r;
}

static int add_jmods(const struct install *install, const char *directory,
		     struct restore_options options)
{
	_cleanup_free_ char *jmods = path_join(directory, "jmods");
	_cleanup_packaged_ struct packaged own = { 0 };
	int r = packaged_scan(install, NULL, &own);

	if (r < 0)
		return r;
	r = make_directory(install->ctx, jmods);
	if (r < 0)
		return r;
	r = restore_fill(install, jmods, NULL, options);
	return r < 0 ? r : link_all(install->ctx, own.path, &own.extra, jmods, "");
}

static bool is_link_or_script(const char *path)
{
	_cleanup_mapping_ struct mapping file = { 0 };

	return is_symlink(path) ||
	       (mapping_open(path, &file) >= 0 && launcher_is_script(file.bytes));
}

/* A view is replaced whole, so nothing in it may be anybody else's. */
static int refuse_strangers(const struct context *ctx, const char *directory, bool top)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_stamp_ struct stamp stamp = { 0 };
	int r = directory_list(directory, &names);

	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(ctx, r, directory);
	if (top && names.count > 0 && !strings_search(&names, VIEW_LINK))
		return log_error(ctx, -EEXIST, "%s: not empty, and not a view", directory);

	r = stamp_load(ctx, directory, &stamp);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		const char *name = names.items[i];
		_cleanup_free_ char *path = path_join(directory, name);
		bool restored;

		if (!path || stamp_covers(&stamp, directory, name, &restored) < 0)
			return -ENOMEM;
		if (restored || streq(name, STAMP_NAME) || is_link_or_script(path) ||
		    ends_with(path, "/" VM_LIST))
			continue;
		if (!top || (!streq(name, "bin") && !streq(name, "jmods") && !streq(name, "lib")))
			return log_error(ctx, -EEXIST, "%s: not part of the view; move it away",
					 path);
		r = refuse_strangers(ctx, path, false);
	}
	return r;
}

static int check_is_view(const struct context *ctx, const char *directory)
{
	return refuse_strangers(ctx, directory, true);
}

int jmods_view(const struct install *install, const char *directory, const char *program,
	       struct restore_options options)
{
	const struct context *ctx = install->ctx;
	_cleanup_free_ char *path = NULL;
	_cleanup_free_ char *parent = NULL;
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_atomic_directory_ struct atomic_directory view = { 0 };
	int r = tree_locate(directory, &path);

	if (r < 0)
		return log_errno(ctx, r, directory);
	parent = path_directory(path);
	if (parent && streq(parent, install->files.home))
		return log_error(ctx, -EINVAL, "%s: a view cannot be inside its JDK", directory);

	r = parent ? lock_acquire(ctx, path, &lock) : -ENOMEM;
	if (r < 0)
		return r;
	r = check_is_view(ctx, path);
	if (r < 0)
		return r;
	r = atomic_directory_open(ctx, &lock, &view);
	if (r < 0)
		return r;
	r = make_link(ctx, install->files.home, view.path, VIEW_LINK);
	if (r < 0)
		return r;
	r = link_entries(install, view.path);
	if (r < 0)
		return r;
	r = switch_has_traces(install->files.home) ? add_stock_lib(install, view.path) : 0;
	if (r < 0)
		return r;
	r = add_commands(install, view.path, program);
	if (r < 0)
		return r;
	r = add_jmods(install, view.path, options);
	return r < 0 ? r : atomic_directory_replace(ctx, &view, check_is_view);
}

int view_resolve(const struct context *ctx, const char *home, char **jdk)
{
	_cleanup_free_ char *link = path_join(home, VIEW_LINK);

	if (!link)
		return -ENOMEM;
	*jdk = is_symlink(link) ? realpath(link, NULL) : strdup(home);
	return *jdk ? 0 : log_errno(ctx, last_error(), link);
}

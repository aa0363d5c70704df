#include "jmods/repack/repack.h"

#include <sys/stat.h>

#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "jmods/notice.h"
#include "jmods/packaged.h"
#include "jmods/repack/deb.h"
#include "jmods/strip.h"
#include "jmods/wrap.h"

enum {
	LAUNCHER_MAX_SIZE = 64 << 20
};

struct package {
	struct deb deb; /* with no members if it is a plain tarball */
	struct tarball data;
};

struct repack {
	const struct context *ctx;
	const struct repack_request *request;
	struct scratch scratch;
	struct package input;
	struct strings trees;    /* of the other packages */
	struct strings stripped; /* the prefixes of the JDKs whose record the package has */
};

static void package_release(struct package *package)
{
	tarball_release(&package->data);
	deb_release(&package->deb);
}

static void repack_release(struct repack *repack)
{
	package_release(&repack->input);
	strings_release(&repack->trees);
	strings_release(&repack->stripped);
	scratch_release(&repack->scratch);
}

static int unpack(const struct repack *repack, const char *path, size_t number,
		  struct package *package)
{
	_cleanup_free_ char *tree = text_format("%s/%zu", repack->scratch.path, number);
	struct stream stream = { repack->ctx, path, path };
	int r = tree ? deb_unpack(&package->deb, stream, tree) : -ENOMEM;

	if (package->deb.data)
		stream.path = package->deb.data;
	return r < 0 ? r : tarball_unpack(&package->data, stream, tree);
}

static int unpack_all(struct repack *repack)
{
	const struct repack_request *request = repack->request;
	int r = unpack(repack, request->input, 0, &repack->input);

	for (size_t i = 0; r >= 0 && i < request->with.count; i++) {
		_cleanup_(package_release) struct package other = { 0 };

		r = unpack(repack, request->with.items[i], i + 1, &other);
		if (r >= 0)
			r = strings_add(&repack->trees, other.data.tree);
	}
	return r >= 0 && request->root ? strings_add(&repack->trees, request->root) : r;
}

/* The user knows the package, and not where it was unpacked. */
static void log_by_package(void *data, enum log_level level, const char *message)
{
	const struct repack *repack = data;
	const char *tree = repack->input.data.tree;

	if (starts_with(message, tree))
		log_message(repack->ctx, level, "%s: %s", repack->request->input,
			    message + strlen(tree) + strspn(message + strlen(tree), "/: "));
	else
		log_message(repack->ctx, level, "%s", message);
}

static int drop_jmods(struct tarball *data, const char *prefix)
{
	_cleanup_free_ char *jmods = text_format("%sjmods", prefix);

	for (size_t i = 0; jmods && i < data->names.count; i++) {
		const char *name = data->names.items[i];
		_cleanup_free_ char *path = path_join(data->tree, name);

		if (!path)
			return -ENOMEM;
		if (starts_with(name, jmods) && !file_exists(path) &&
		    (streq(name, jmods) || ends_with(name, JMOD_SUFFIX) ||
		     ends_with(name, STAMP_NAME)) &&
		    strings_add(&data->dropped, name) < 0)
			return -ENOMEM;
	}
	strings_sort(&data->dropped);
	return jmods ? 0 : -ENOMEM;
}

/* Here and below, PREFIX is the JDK's name in the package with a slash after it, or "". */
static int strip_one(struct repack *repack, const char *prefix)
{
	const struct context ctx = { log_by_package, NULL, repack };
	struct tarball *data = &repack->input.data;
	_cleanup_free_ char *home = path_join(data->tree, prefix);
	_cleanup_free_ char *notice = text_format("%s" NOTICE_NAME, prefix);
	_cleanup_install_ struct install install = { 0 };
	const struct install_request request = { { home, data->tree, &repack->trees },
						 repack->request->rules,
						 .whole = &repack->request->whole };
	int r = home && notice ? install_open(&ctx, &request, &install) : -ENOMEM;

	if (r == -ENOENT)
		return log_error(repack->ctx, r,
				 "name the packages that hold the rest with --with");
	if (r < 0)
		return r;
	if (!path_within(install.record_path, data->tree))
		return log_error(&ctx, -EINVAL, "%slib: leads out of the package", home);
	r = jmods_strip(&install, (struct record_options){ .mode = repack->request->mode,
							   .notice = NOTICE_NAME });
	if (r < 0)
		return r;
	r = tarball_change(data, install.record_path + strlen(data->tree) + 1, false);
	if (r >= 0)
		r = tarball_change(data, notice, false);
	return r < 0 ? r : drop_jmods(data, prefix);
}

static int wrap_own(struct repack *repack, const char *name, const char *stock, const char *path,
		    const struct buffer *script)
{
	struct tarball *data = &repack->input.data;
	_cleanup_buffer_ struct buffer original = { 0 };
	int r = is_symlink(path) ? -EBADFD : file_load(path, LAUNCHER_MAX_SIZE, &original);

	if (r < 0)
		return log_error(repack->ctx, r, "%s: %s: cannot be wrapped: %s",
				 repack->request->input, name, error_text(r));
	r = tarball_write(data, stock, true, &original);
	return r < 0 ? r : tarball_write(data, name, true, script);
}

static int wrap_foreign(struct repack *repack, const char *prefix, const struct launcher *launcher,
			const char *name, const struct buffer *script)
{
	_cleanup_free_ char *shipped =
		text_format("%sbin/.%s" WRAPPER_SUFFIX, prefix, launcher->name);
	_cleanup_free_ char *bin = text_format("%s/%sbin", repack->input.data.tree, prefix);
	int r;

	if (!shipped || !bin)
		return -ENOMEM;
	if (!repack->input.deb.data) {
		log_warning(repack->ctx, "%s: another package has %s; repack that with --wrap too",
			    repack->request->input, name);
		return 0;
	}
	if (strings_search(&repack->input.data.names, shipped))
		return 0;
	if (is_symlink(bin))
		return log_error(repack->ctx, -EINVAL, "%s: %sbin: a symbolic link",
				 repack->request->input, prefix);
	mkdir(bin, 0700);
	r = tarball_write(&repack->input.data, shipped, true, script);
	return r < 0 ? r : strings_add(&repack->input.deb.wrapping.diverted, name);
}

static int wrap_launcher(struct repack *repack, const struct jdk_files *files, const char *prefix,
			 const struct launcher *launcher)
{
	_cleanup_free_ char *name = text_format("%s%s", prefix, launcher->path);
	_cleanup_free_ char *stock = text_format("%s%s", prefix, launcher->stock);
	_cleanup_free_ char *path = name ? path_join(repack->input.data.tree, name) : NULL;
	_cleanup_location_ struct location found = { 0 };
	_cleanup_buffer_ struct buffer script = { 0 };
	int r = path && stock ? jdk_files_find(files, launcher->path, &found) : -ENOMEM;

	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(repack->ctx, r, name);
	repack->input.deb.wrapping.needs_jvmdb = true;
	if (is_wrapper(found.path))
		return 0;
	launcher_write_wrapper(&script, launcher, launcher->stock, JVMDB_BINDIR "/" PACKAGE_NAME);
	if (strings_search(&repack->input.data.names, name))
		return wrap_own(repack, name, stock, path, &script);
	return strings_contain(&repack->stripped, prefix)
		       ? wrap_foreign(repack, prefix, launcher, name, &script)
		       : 0;
}

static int wrap_one(struct repack *repack, const char *prefix)
{
	const struct context ctx = { log_by_package, NULL, repack };
	const char *tree = repack->input.data.tree;
	_cleanup_free_ char *home = path_join(tree, prefix);
	_cleanup_jdk_files_ struct jdk_files files = { 0 };
	int r = home ? jdk_files_open(&ctx, &(struct jdk_place){ home, tree, &repack->trees },
				      &files)
		     : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < LAUNCHER_COUNT; i++)
		r = wrap_launcher(repack, &files, prefix, &launchers[i]);
	return r;
}

/* Adds the prefix of each name that is the file END of some JDK. */
static int find_jdks(const struct tarball *data, const char *end, struct strings *prefixes)
{
	for (size_t i = 0; i < data->names.count; i++) {
		const char *name = data->names.items[i];
		size_t length = strlen(name) - strlen(end);

		if (ends_with(name, end) && (length == 0 || name[length - 1] == '/') &&
		    strings_take(prefixes, strndup(name, length)) < 0)
			return -ENOMEM;
	}
	strings_sort(prefixes);
	return 0;
}

static int change_jdks(struct repack *repack)
{
	const struct tarball *data = &repack->input.data;
	_cleanup_strings_ struct strings jdks = { 0 };
	int r = find_jdks(data, "jmods/" BASE_JMOD, &repack->stripped);

	for (size_t i = 0; r >= 0 && i < repack->stripped.count; i++)
		r = strip_one(repack, repack->stripped.items[i]);
	if (r < 0)
		return r;

	/* A package that was repacked before keeps its record, and may still be wrapped. */
	if (find_jdks(data, "lib/" RECORD_NAME, &repack->stripped) < 0 ||
	    find_jdks(data, "lib/" RECORD_NAME, &jdks) < 0 ||
	    find_jdks(data, "jmods/" BASE_JMOD, &jdks) < 0)
		return -ENOMEM;
	for (size_t i = 0; repack->request->wrap && i < LAUNCHER_COUNT; i++)
		if (find_jdks(data, launchers[i].path, &jdks) < 0)
			return -ENOMEM;
	if (jdks.count == 0)
		return log_error(repack->ctx, -ENOENT, "%s: holds no jmods/" BASE_JMOD,
				 repack->request->input);
	for (size_t i = 0; repack->request->wrap && r >= 0 && i < jdks.count; i++)
		r = wrap_one(repack, jdks.items[i]);
	return r;
}

int jmods_repack(const struct context *ctx, const struct repack_request *request)
{
	_cleanup_(repack_release) struct repack repack = { ctx, .request = request };
	_cleanup_free_ char *target = NULL;
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_atomic_ struct atomic_file file = { 0 };
	struct stat status;
	int r = tree_locate(request->output, &target);

	if (r >= 0 && stat(target, &status) == 0 && !S_ISREG(status.st_mode))
		r = S_ISDIR(status.st_mode) ? -EISDIR : -EBADFD;
	if (r < 0)
		return log_errno(ctx, r, request->output);

	r = lock_acquire(ctx, target, &lock);
	if (r < 0)
		return r;
	r = scratch_open(ctx, &repack.scratch);
	if (r < 0)
		return r;
	r = unpack_all(&repack);
	if (r < 0)
		return r;
	r = change_jdks(&repack);
	if (r < 0)
		return r;
	r = atomic_open(ctx, &lock, 0644, &file);
	if (r < 0)
		return r;
	r = repack.input.deb.data ? deb_copy(&repack.input.deb, &repack.input.data, &file.output)
				  : tarball_copy(&repack.input.data, &file.output);
	return r < 0 ? r : atomic_commit(ctx, &file);
}

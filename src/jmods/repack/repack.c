#include "jmods/repack/repack.h"

#include <sys/stat.h>

#include "base/atomic.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "jmods/packaged.h"
#include "jmods/repack/deb.h"
#include "jmods/strip.h"

struct package {
	struct deb deb; /* with no members if it is a plain tarball */
	struct tarball data;
};

struct job {
	const struct context *ctx;
	const struct repack_request *request;
	struct scratch scratch;
	struct package input;
	struct strings trees; /* of the other packages */
};

static void package_release(struct package *package)
{
	tarball_release(&package->data);
	deb_release(&package->deb);
}

static void job_release(struct job *job)
{
	package_release(&job->input);
	strings_release(&job->trees);
	scratch_release(&job->scratch);
}

static int unpack(const struct job *job, const char *path, size_t number, struct package *package)
{
	_cleanup_free_ char *tree = text_format("%s/%zu", job->scratch.path, number);
	struct stream stream = { job->ctx, path, path };
	int r = tree ? deb_unpack(&package->deb, stream, tree) : -ENOMEM;

	if (r > 0)
		stream.path = package->deb.data;
	return r < 0 ? r : tarball_unpack(&package->data, stream, tree);
}

static int unpack_all(struct job *job)
{
	const struct repack_request *request = job->request;
	int r = unpack(job, request->input, 0, &job->input);

	for (size_t i = 0; r >= 0 && i < request->with.count; i++) {
		_cleanup_(package_release) struct package other = { 0 };

		r = unpack(job, request->with.items[i], i + 1, &other);
		if (r >= 0)
			r = strings_add(&job->trees, other.data.tree);
	}
	return r >= 0 && request->root ? strings_add(&job->trees, request->root) : r;
}

/* The user knows the package, and not where it was unpacked. */
static void log_by_package(void *data, enum log_level level, const char *message)
{
	const struct job *job = data;
	const char *tree = job->input.data.tree;

	if (starts_with(message, tree))
		log_message(job->ctx, level, "%s: %s", job->request->input,
			    message + strlen(tree) + strspn(message + strlen(tree), "/: "));
	else
		log_message(job->ctx, level, "%s", message);
}

/* PREFIX is the JDK's name in the package with a slash after it, or "". */
static int strip_one(struct job *job, const char *prefix)
{
	const struct context ctx = { log_by_package, NULL, job };
	struct tarball *data = &job->input.data;
	_cleanup_free_ char *home = path_join(data->tree, prefix);
	_cleanup_free_ char *jmods = text_format("%sjmods", prefix);
	_cleanup_install_ struct install install = { 0 };
	const struct install_request request = { { home, data->tree, &job->trees },
						 job->request->rules,
						 .whole = &job->request->whole };
	size_t start = strlen(data->tree) + 1;
	int r = home && jmods ? install_open(&ctx, &request, &install) : -ENOMEM;

	if (r == -ENOENT)
		return log_error(job->ctx, r, "name the packages that hold the rest with --with");
	if (r >= 0 && !(starts_with(install.record_path, data->tree) &&
			install.record_path[start - 1] == '/'))
		return log_error(&ctx, -EINVAL, "%slib: leads out of the package", home);
	if (r >= 0)
		r = jmods_strip(&install, job->request->lean);
	if (r >= 0)
		r = strings_add(&data->changed, install.record_path + start);

	for (size_t i = 0; r >= 0 && i < data->names.count; i++) {
		const char *name = data->names.items[i];
		_cleanup_free_ char *path = path_join(data->tree, name);

		if (!path)
			return -ENOMEM;
		if (starts_with(name, jmods) && !file_exists(path) &&
		    (streq(name, jmods) || ends_with(name, JMOD_SUFFIX) ||
		     ends_with(name, STAMP_NAME)))
			r = strings_add(&data->dropped, name);
	}
	return r;
}

static bool names_file(const char *name, const char *end)
{
	return streq(name, end) ||
	       (ends_with(name, end) && name[strlen(name) - strlen(end) - 1] == '/');
}

static int strip_all(struct job *job)
{
	static const char base[] = "jmods/" BASE_JMOD;
	struct tarball *data = &job->input.data;
	bool found = false;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < data->names.count; i++) {
		const char *name = data->names.items[i];
		_cleanup_free_ char *prefix = NULL;

		/* A package that was repacked before is copied as it is. */
		found |= names_file(name, "lib/" RECORD_NAME);
		if (!names_file(name, base))
			continue;
		found = true;
		prefix = strndup(name, strlen(name) - strlen(base));
		r = prefix ? strip_one(job, prefix) : -ENOMEM;
	}
	strings_sort(&data->dropped);
	strings_sort(&data->changed);
	return found ? r
		     : log_error(job->ctx, -ENOENT, "%s: holds no %s", job->request->input, base);
}

int jmods_repack(const struct context *ctx, const struct repack_request *request)
{
	_cleanup_(job_release) struct job job = { ctx, .request = request };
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
	if (r >= 0)
		r = scratch_open(ctx, &job.scratch);
	if (r >= 0)
		r = unpack_all(&job);
	if (r >= 0)
		r = strip_all(&job);
	if (r >= 0)
		r = atomic_open(ctx, &lock, 0644, &file);
	if (r >= 0)
		r = job.input.deb.data ? deb_copy(&job.input.deb, &job.input.data, &file.output)
				       : tarball_copy(&job.input.data, &file.output);
	return r < 0 ? r : atomic_commit(ctx, &file);
}

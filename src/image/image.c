/*
 * An image is put together under $TMPDIR. It is then moved beside its name, its jars get other
 * mtimes, and its launcher has to start with the archive. Only then does it get that name.
 */
#include "image/image.h"

#include <fcntl.h>

#include "base/atomic.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "cds/name.h"
#include "format/jmod.h"
#include "image/archive.h"
#include "image/gather.h"
#include "image/inputs.h"
#include "image/runtime.h"
#include "jdk/vm.h"

struct image {
	const struct context *ctx;
	const struct image_request *request;
	char *launcher; /* bin/NAME */
	struct jdk_modules jdk;
	struct scratch scratch;
	char *top;
	struct strings skipped;
	struct program program;
	struct settings settings;
	struct new_directory tree;
};

static void image_release(struct image *image)
{
	new_directory_release(&image->tree);
	settings_release(&image->settings);
	program_release(&image->program);
	strings_release(&image->skipped);
	free(image->top);
	scratch_release(&image->scratch);
	jdk_modules_close(&image->jdk);
	free(image->launcher);
}

static int check_is_image(const struct context *ctx, const char *path)
{
	bool same;
	int r = settings_read_inputs(path, (struct digest){ 0 }, &same);

	return r == -ENOENT ? new_directory_check(ctx, path) : r;
}

static int check_request(struct image *image)
{
	const struct image_request *request = image->request;
	_cleanup_free_ char *name =
		request->name ? strdup(request->name) : program_name(request->command);
	_cleanup_free_ char *layer = NULL;
	_cleanup_free_ char *top = NULL;
	struct cause cause;
	int r = name ? vm_check_platform(request->jdk->home, &cause) : -ENOMEM;

	if (r < 0)
		return log_cause(image->ctx, r, "no image can be made of this JDK", &cause);
	if (request->name && (!jmod_name_valid(span_of(name)) || strchr(name, '/')))
		return log_error(image->ctx, -EINVAL, "--name %s: not the name of a file", name);
	if (request->command->arguments.count > 0 && !request->train)
		log_warning(image->ctx, "the arguments from %s on count only for --train",
			    request->command->arguments.items[0]);
	if (request->tar && tree_locate(request->tar, &layer) >= 0 &&
	    tree_locate(request->output, &top) >= 0 && path_within(layer, top))
		return log_error(image->ctx, -EINVAL, "%s: the layer cannot be inside the image",
				 request->tar);
	image->launcher = path_join("bin", name);
	if (!image->launcher)
		return -ENOMEM;
	return (request->update ? check_is_image : new_directory_check)(image->ctx,
									request->output);
}

static int skip(struct image *image, const char *path)
{
	char *real = path ? realpath(path, NULL) : NULL;

	return real ? strings_take(&image->skipped, real) : 0;
}

static int gather(struct image *image)
{
	const struct image_request *request = image->request;
	int r = jdk_modules_open(image->ctx, request->jdk, &image->jdk);

	if (r >= 0)
		r = scratch_open(image->ctx, &image->scratch);
	if (r < 0)
		return r;
	/* The JVMs that are to run must not inherit them blocked. */
	scratch_allow_signals(&image->scratch);
	image->top = path_join(image->scratch.path, "image");
	if (!image->top || skip(image, image->scratch.path) < 0 ||
	    skip(image, request->output) < 0 || skip(image, request->tar) < 0)
		return -ENOMEM;
	image->program.jars =
		(struct image_jars){ image->ctx, image->top, .skipped = &image->skipped };
	r = program_gather(&image->program, request, &image->jdk);
	return r < 0 ? r
		     : image_inputs_digest(request, &image->program, image->launcher,
					   &image->settings.inputs);
}

static int add_file(const struct image *image, const char *from, const char *place, mode_t mode,
		    const char *way_out)
{
	_cleanup_free_ char *path = place ? path_join(image->top, place) : NULL;
	int r;

	if (!path)
		return -ENOMEM;
	if (file_exists(path))
		return log_error(image->ctx, -EEXIST, "the image has a %s already; %s", place,
				 way_out);
	r = tree_copy_file(from, path, mode);
	return r < 0 ? log_errno(image->ctx, r, from) : 0;
}

static int add_runtime(const struct image *image)
{
	_cleanup_strings_ struct strings modules = { 0 };
	_cleanup_free_ char *runtime = path_join(image->scratch.path, "runtime");
	int r = runtime ? runtime_modules(image->request, &image->program, &image->jdk, &modules)
			: -ENOMEM;

	if (r >= 0)
		r = runtime_link(image->ctx, image->request, &modules, runtime);
	if (r < 0)
		return r;
	r = tree_move_into(runtime, image->top);
	return r < 0 ? log_errno(image->ctx, r, image->top) : 0;
}

static int assemble(struct image *image)
{
	const struct strings *libraries = &image->program.libraries;
	_cleanup_free_ char *launcher = NULL;
	int r = add_runtime(image);

	if (r >= 0)
		r = process_installed_path(JVMDB_LIBEXECDIR, "jvmdb-launcher", &launcher);
	if (r >= 0)
		r = add_file(image, launcher, image->launcher, 0755, "choose another with --name");
	for (size_t i = 0; r >= 0 && i < libraries->count; i++) {
		_cleanup_free_ char *place = path_join("lib", path_name(libraries->items[i]));

		r = add_file(image, libraries->items[i], place, 0644,
			     "rename the application's library");
	}
	return r < 0 || image->request->no_archive
		       ? r
		       : image_archive_dump(image->request, &image->program, &image->settings);
}

/* Any other time would do: java must not care. */
static int reset_mtimes(const struct image *image)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { .tv_sec = 86400 } };
	const struct strings *places = &image->program.jars.places;

	for (size_t i = 0; i < places->count; i++) {
		_cleanup_free_ char *path = path_join(image->tree.directory.path, places->items[i]);

		if (!path || utimensat(AT_FDCWD, path, times, 0) < 0)
			return path ? last_error() : -ENOMEM;
	}
	return 0;
}

static int move_and_verify(struct image *image)
{
	const struct image_request *request = image->request;
	const char *top;
	int r = new_directory_open(image->ctx, request->output, &image->tree);

	if (r < 0)
		return r;
	top = image->tree.directory.path;
	r = tree_move_into(image->top, top);
	if (r >= 0)
		r = reset_mtimes(image);
	if (r < 0)
		return log_error(image->ctx, r, "%s: cannot write: %s", request->output,
				 error_text(r));
	r = request->no_archive
		    ? 0
		    : image_archive_verify(&image->program, &image->settings, top, image->launcher);
	return r < 0 ? r
		     : settings_write(&image->settings, &image->program, (const char *[]){ NULL },
				      top);
}

/* A helper writes it, so that no other command pays for loading libarchive. */
static int write_layer(const struct image *image, const char *top)
{
	const struct image_request *request = image->request;
	_cleanup_strings_ struct strings argv = { 0 };
	char *helper = NULL;
	int r;

	if (!request->tar)
		return 0;
	r = process_installed_path(JVMDB_LIBEXECDIR, "jvmdb-layer", &helper);
	if (r < 0)
		return r;
	if (strings_take(&argv, helper) < 0 || strings_add(&argv, top) < 0 ||
	    strings_take(&argv, request->prefix
					? strdup(request->prefix)
					: path_join("/opt", path_name(image->launcher))) < 0 ||
	    strings_add(&argv, request->tar) < 0)
		return -ENOMEM;
	r = process_run(&(struct process){ .argv = argv.items });
	if (r < 0)
		return log_errno(image->ctx, r, argv.items[0]);
	return r == 0 ? 0
		      : log_error(image->ctx, -ECANCELED,
				  "%s: not written, and so neither is the image", request->tar);
}

int image_make(const struct context *ctx, const struct image_request *request,
	       struct image_report *report)
{
	_cleanup_(image_release) struct image image = { ctx, .request = request };
	const char *top = request->output;
	bool current = false;
	int r = check_request(&image);

	if (r >= 0)
		r = gather(&image);
	if (r < 0 || (request->update &&
		      settings_read_inputs(top, image.settings.inputs, &current) == -ENOMEM))
		return r < 0 ? r : -ENOMEM;
	if (current) {
		/* Its lock clears what is left of an older image that a killed update had replaced.
		 */
		r = new_directory_open(ctx, top, &image.tree);
	} else {
		r = assemble(&image);
		if (r >= 0)
			r = move_and_verify(&image);
		top = image.tree.directory.path;
	}
	if (r >= 0)
		r = image_report_make(ctx, top, report);
	if (r >= 0)
		r = write_layer(&image, top);
	report->launcher = TAKE_PTR(image.launcher);
	if (r < 0 || current)
		return r;
	return request->update
		       ? atomic_directory_replace(ctx, &image.tree.directory, check_is_image)
		       : atomic_directory_commit(ctx, &image.tree.directory);
}

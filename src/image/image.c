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
#include "image/app/gather.h"
#include "image/app/native.h"
#include "image/archive.h"
#include "image/inputs.h"
#include "image/lacks/copy.h"
#include "image/lacks/named.h"
#include "image/launcher/settings.h"
#include "image/layers/write.h"
#include "image/runtime-modules.h"
#include "image/runtime.h"
#include "jdk/vm.h"

struct image {
	const struct context *ctx;
	const struct image_request *request;
	char *launcher; /* bin/NAME */
	struct jdk_modules jdk;
	struct scratch scratch;
	char *top;
	char *prefix; /* where a layer has the tree */
	struct program program;
	struct training training;
	struct settings settings;
	struct new_directory tree;
};

static void image_release(struct image *image)
{
	new_directory_release(&image->tree);
	settings_release(&image->settings);
	program_release(&image->program);
	training_release(&image->training);
	free(image->prefix);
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
	struct cause cause;
	int r = name ? vm_check_platform(request->jdk->home, &cause) : -ENOMEM;

	if (r < 0)
		return log_cause(image->ctx, r, "no image can be made of this JDK", &cause);
	if (request->name && (!jmod_name_valid(span_of(name)) || strchr(name, '/')))
		return log_error(image->ctx, -EINVAL, "--name %s: not the name of a file", name);
	if (request->command->arguments.count > 0 && !request->training.is_wanted)
		log_warning(
			image->ctx,
			"the image does not keep the program's arguments, such as '%s'; pass them to its launcher%s",
			request->command->arguments.items[0],
			request->oci ? ", or with --cmd" : "");
	image->launcher = path_join("bin", name);
	image->prefix = request->prefix ? strdup(request->prefix) : path_join("/opt", name);
	r = image->launcher && image->prefix ? layers_check(image->ctx, request, image->prefix)
					     : -ENOMEM;
	return r < 0 ? r
		     : (request->update ? check_is_image : new_directory_check)(image->ctx,
										request->output);
}

static int add_libraries(struct program *program)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < program->libraries.count; i++) {
		_cleanup_free_ char *place =
			path_join("lib", path_name(program->libraries.items[i]));

		r = place ? app_files_copy(&program->files, program->libraries.items[i], place)
			  : -ENOMEM;
	}
	if (r >= 0)
		r = native_files_complete(&program->files);
	return r < 0 ? r : app_files_conclude(&program->files);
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
	if (!image->top)
		return -ENOMEM;
	r = mkdir(image->top, 0755) < 0 ? log_errno(image->ctx, last_error(), image->top)
					: app_files_open(&image->program.files, image->ctx, request,
							 image->scratch.path, image->top);
	if (r >= 0)
		r = program_gather(&image->program, request, &image->jdk, image->scratch.path);
	if (r >= 0)
		r = add_libraries(&image->program);
	if (r >= 0)
		r = named_files_check(request, &image->program, &image->training.uses.system);
	return r < 0 ? r
		     : image_inputs_digest(request, &image->program, image->launcher,
					   &image->settings.inputs);
}

static int train(struct image *image)
{
	struct cause cause;
	int r = training_learn(image->request, &image->program, &image->jdk, &image->training,
			       &cause);

	return r == TRAINING_FAILED ? log_error(image->ctx, r, "%s", cause.text) : r;
}

static int add_launcher(const struct image *image)
{
	_cleanup_free_ char *path = path_join(image->top, image->launcher);
	_cleanup_free_ char *launcher = NULL;
	int r = path ? process_installed_path(JVMDB_LIBEXECDIR, "jvmdb-launcher", &launcher)
		     : -ENOMEM;

	if (r < 0)
		return r;
	if (file_exists(path))
		return log_error(image->ctx, -EEXIST,
				 "the image has a %s already; choose another with --name",
				 image->launcher);
	r = tree_copy_file(launcher, path, 0755);
	return r < 0 ? log_errno(image->ctx, r, launcher) : 0;
}

static int note_system_files(struct image *image, struct system_needs *needs)
{
	_cleanup_strings_ struct strings paths = { 0 };
	struct strings *used = &image->training.uses.system;
	int r = named_paths_check(image->request, &image->program, &needs->own_paths, used);

	if (r >= 0)
		r = system_needs_find(needs, &image->program, used, &paths);
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = settings_add(&image->settings, KEYWORD_SYSTEM, paths.items[i]);
	return r;
}

static int assemble(struct image *image)
{
	const struct image_request *request = image->request;
	_cleanup_strings_ struct strings modules = { 0 };
	_cleanup_system_needs_ struct system_needs needs = { 0 };
	int r = request->training.is_wanted ? train(image) : 0;

	if (r >= 0)
		r = runtime_modules(request, &image->program, &image->jdk, &image->training.modules,
				    &modules, &needs);
	if (r >= 0)
		r = note_system_files(image, &needs);
	if (r >= 0)
		r = runtime_add(request, &image->program, &modules);
	if (r >= 0)
		r = copy_check_runtime(&image->program, request->jdk->home,
				       &image->training.uses.jdk);
	if (r >= 0)
		r = add_launcher(image);
	return r < 0 || request->no_archive
		       ? r
		       : image_archive_dump(request, &image->program, &image->training,
					    &image->settings);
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
		     : settings_write(&image->settings, &image->program, SETTINGS_FOR_RUNS, top);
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
	report->launcher = TAKE_PTR(image.launcher);
	if (r >= 0)
		r = image_report_make(ctx, top, report);
	if (r >= 0)
		r = layers_write(request, &image.program, report, top, image.prefix);
	if (r < 0 || current)
		return r;
	return request->update
		       ? atomic_directory_replace(ctx, &image.tree.directory, check_is_image)
		       : atomic_directory_commit(ctx, &image.tree.directory);
}

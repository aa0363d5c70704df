#include "image/layers/write.h"

#include <ctype.h>

#include "base/atomic.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/jmod.h"
#include "image/layers/links.h"
#include "image/layers/oci-layout.h"

/* What is a link or a mount in some base image, where a directory of ours would hide what is there.
 */
#define NO_PLACE "bin dev lib lib32 lib64 libx32 proc sbin sys var/lock var/run"
#define TAG_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

static bool is_within(struct span path, const char *directory)
{
	return path_within((const char *)path.data, directory);
}

static int check_prefix(const struct context *ctx, const char *prefix)
{
	_cleanup_free_ char *inside = path_trim(prefix + strspn(prefix, "/"));

	if (!inside)
		return -ENOMEM;
	if (!*inside || text_any_of(NO_PLACE, is_within, span_of(inside)))
		return log_error(
			ctx, -EINVAL,
			"--prefix %s: the layer would replace a link or a mount of the base image; choose one like /opt/app",
			prefix);
	return jmod_name_valid(span_of(inside)) && !strchr(inside, ':')
		       ? 0
		       : log_error(
				 ctx, -EINVAL,
				 "--prefix %s: write it with no . or .., no colon and no double slash",
				 prefix);
}

static int check_apart(const struct context *ctx, const char *inner, const char *outer,
		       const char *what)
{
	_cleanup_free_ char *first = NULL;
	_cleanup_free_ char *second = NULL;

	return inner && outer && tree_locate(inner, &first) >= 0 &&
			       tree_locate(outer, &second) >= 0 && path_within(first, second)
		       ? log_error(ctx, -EINVAL, "%s: %s", inner, what)
		       : 0;
}

static int check_layout(const struct context *ctx, const struct image_request *request)
{
	const char *tag = request->tag;
	int r = check_apart(ctx, request->oci, request->output,
			    "the layout cannot be inside the image");

	if (r >= 0)
		r = check_apart(ctx, request->output, request->oci,
				"the image cannot be inside the layout");
	if (r >= 0)
		r = check_apart(ctx, request->tar, request->oci,
				"the layer cannot be inside the layout");
	if (r < 0)
		return r;
	if (!isalnum((unsigned char)*tag) || tag[strspn(tag, TAG_CHARACTERS)] || strlen(tag) > 128)
		return log_error(
			ctx, -EINVAL,
			"--tag %s: write up to 128 letters, digits, dots, dashes and underscores",
			tag);
	return (request->update ? oci_layout_check : new_directory_check)(ctx, request->oci);
}

int layers_check(const struct context *ctx, const struct image_request *request, const char *prefix)
{
	int r = request->tar || request->oci ? check_prefix(ctx, prefix) : 0;

	if (r >= 0)
		r = check_apart(ctx, request->tar, request->output,
				"the layer cannot be inside the image");
	return r >= 0 && request->oci ? check_layout(ctx, request) : r;
}

/* WORDS are what the helper needs beside the three paths. */
static int run_helper(const struct context *ctx, const char *top, const char *prefix,
		      const char *output, const struct strings *words)
{
	_cleanup_strings_ struct strings argv = { 0 };
	char *helper = NULL;
	int r = process_installed_path(JVMDB_LIBEXECDIR, "jvmdb-layer", &helper);

	if (r < 0)
		return r;
	if (strings_take(&argv, helper) < 0 || strings_add(&argv, top) < 0 ||
	    strings_take(&argv, path_trim(prefix + strspn(prefix, "/"))) < 0 ||
	    strings_add(&argv, output) < 0 || strings_add_all(&argv, words) < 0)
		return -ENOMEM;
	r = process_run(&(struct process){ .argv = argv.items });
	if (r < 0)
		return log_errno(ctx, r, argv.items[0]);
	return r == 0 ? 0
		      : log_error(ctx, -ECANCELED, "%s: not written, and so neither is the image",
				  output);
}

static int add_words(struct strings *words, const char *keyword, const struct strings *texts)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < texts->count; i++)
		r = strings_take(words, text_format("%s%s", keyword, texts->items[i]));
	return r;
}

/* The lowest layer takes nothing that is private. */
static int add_library(const struct app_files *files, const char *path, struct strings *words)
{
	_cleanup_free_ char *real = realpath(path, NULL);

	if (!real)
		return log_errno(files->ctx, last_error(), path);
	if (app_files_is_public(real) || app_files_is_excluded(files, real) ||
	    app_files_is_linked(files, path))
		return strings_take(words, text_format(WORD_LIBRARY "%s", path));
	return log_error(
		files->ctx, -EPERM,
		"%s: the image needs it, but it is not readable by everyone; pass --add %s=%s to ship it, or --exclude %s",
		path, path, path, path);
}

static int describe(const struct program *program, const struct image_report *report,
		    const char *top, struct strings *words)
{
	_cleanup_strings_ struct strings places = { 0 };
	int r = tree_list(top, &places);

	if (r < 0)
		return log_errno(program->files.ctx, r, top);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		if (program_depends_on(program, places.items[i]))
			r = strings_take(words, text_format(WORD_DEPENDENCY "%s", places.items[i]));
	for (size_t i = 0; r >= 0 && i < report->libraries.count; i++)
		if (report->libraries.items[i].path)
			r = add_library(&program->files, report->libraries.items[i].path, words);
	if (r >= 0)
		r = add_words(words, WORD_DATA, &report->data);
	if (r >= 0)
		r = links_describe(&program->files, top, words);
	if (r >= 0)
		r = strings_take(words, text_format(WORD_DIRECTORY "%s",
						    app_files_working_place(&program->files)));
	if (r >= 0)
		r = add_words(words, WORD_EXCLUDED, &program->files.excluded);
	return r < 0 ? r : add_words(words, WORD_ADDED, &program->files.added);
}

int layers_write(const struct image_request *request, const struct program *program,
		 const struct image_report *report, const char *top, const char *prefix)
{
	const struct context *ctx = program->files.ctx;
	_cleanup_strings_ struct strings words = { 0 };
	int r = request->tar ? run_helper(ctx, top, prefix, request->tar, &words) : 0;

	if (r < 0 || !request->oci)
		return r;
	if (strings_add(&words, report->launcher) < 0 || strings_add(&words, request->tag) < 0 ||
	    add_words(&words, WORD_CMD, request->cmd) < 0 ||
	    (request->update && strings_add(&words, WORD_UPDATE) < 0))
		return -ENOMEM;
	r = describe(program, report, top, &words);
	return r < 0 ? r : run_helper(ctx, top, prefix, request->oci, &words);
}

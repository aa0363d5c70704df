#include "link/native/native.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "format/argfile.h"
#include "java/release.h"
#include "java/vm-options.h"
#include "link/args.h"
#include "link/native/files.h"
#include "link/native/report.h"
#include "link/native/resources.h"
#include "link/native/selection.h"
#include "link/native/system-modules.h"

struct native_link {
	const struct context *ctx;
	struct link_args args;
	struct native_options options;
	struct selection selection;
	struct image_files files;
	struct resource_file resources;
	struct new_directory tree;
};

static void native_link_release(struct native_link *link)
{
	resource_file_release(&link->resources);
	new_directory_release(&link->tree);
	image_files_release(&link->files);
	selection_close(&link->selection);
	native_options_release(&link->options);
	link_args_release(&link->args);
}

static int read_options(struct native_link *link, const struct link_request *request)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct cause cause;
	int r = link_args_parse(&link->args, LAUNCHER_JLINK, request->arguments);

	if (r < 0)
		return r;
	link->options.for_image = request->for_image;
	if (!link->args.unread)
		return native_options_parse(link->ctx, &link->args.words, &link->options);
	r = argfile_load(link->args.unread + 1, &text, &cause);
	return r < 0 ? log_cause(link->ctx, r, link->args.unread + 1, &cause)
		     : decline(link->ctx, "%s: releases of jlink differ in how they read it",
			       link->args.unread);
}

static int check_options(const struct native_link *link)
{
	const struct native_options *options = &link->options;
	const struct link_jdk *jdk = &link->selection.jdk;
	const char *home = jdk->install->files.home;
	const char *order = jdk->install->image.big_endian ? "big" : "little";

	if (jimage_find(jimage_module(&jdk->install->image, "jdk.jlink"), BAKED_JLINK_OPTIONS))
		return decline(link->ctx, "%s: its jlink has options built in", home);
	if (options->vm_options && !release_has(jdk->release, IMAGE_VM_OPTIONS))
		return log_error(link->ctx, -EINVAL,
				 "--add-options: %s is JDK %u, whose JVM would not read them", home,
				 jdk->release);
	if (options->cds_archive && options->no_commands)
		return log_error(
			link->ctx, -EINVAL,
			"--generate-cds-archive needs bin/java, which --strip-native-commands removes");
	if (!options->endian || streq(options->endian, order))
		return 0;
	if (release_has(jdk->release, CHECKED_ENDIAN))
		return log_error(link->ctx, -EINVAL, "--endian %s: %s is %s-endian",
				 options->endian, home, order);
	log_warning(link->ctx, "--endian %s: %s is %s-endian, so the image cannot start",
		    options->endian, home, order);
	return 0;
}

static int add_vm_options(const struct native_link *link)
{
	_cleanup_buffer_ struct buffer text = { 0 };

	if (!link->options.vm_options)
		return 0;
	buffer_append(&text, span_of(link->options.vm_options));
	return link_module_put(link->selection.ordered.items[0], IMAGE_OPTIONS, &text);
}

static int plan(struct native_link *link, const struct link_request *request)
{
	struct selection *selection = &link->selection;
	int r = selection_open(link->ctx, request, &link->options, selection);

	if (r >= 0)
		r = check_options(link);
	if (r < 0)
		return r;
	r = selection_resolve(selection, &link->options);
	if (r < 0)
		return r;
	r = system_modules_add(&selection->jdk, &selection->modules);
	if (r >= 0)
		r = add_vm_options(link);
	if (r < 0)
		return r;
	r = image_files_plan(&selection->jdk, &link->options, &selection->ordered, &link->files);
	return r < 0 ? r
		     : resource_file_plan(&link->resources, &selection->jdk, &link->options,
					  &selection->modules);
}

/* The first part is lib/modules, beside which the other threads write the files. */
static int write_part(void *data, size_t index)
{
	struct native_link *link = data;

	if (index-- == 0)
		return resource_file_write(&link->resources, link->tree.directory.path);
	return image_file_write(&link->selection.jdk, &link->files.items[index],
				link->tree.directory.path, link->options.output);
}

static int dump_archive(const struct native_link *link, char *first, char *second)
{
	_cleanup_free_ char *java = path_join(link->tree.directory.path, "bin/java");
	_cleanup_buffer_ struct buffer said = { 0 };
	char dump[] = "-Xshare:dump";
	int r = java ? process_run(&(struct process){ (char *[]){ java, dump, first, second, NULL },
						      .output = &said })
		     : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM
			       ? r
			       : log_error(
					 link->ctx, r,
					 "--generate-cds-archive: the image's java cannot run on this machine: %s",
					 error_text(r));
	return r == 0 ? 0
		      : log_error(link->ctx, -ECANCELED,
				  "--generate-cds-archive: the image's java exited with %d: %.*s",
				  r, SPAN_ARGS(span_trim(buffer_span(&said))));
}

/* A JVM of 64 bits gets one for each other layout of objects too, where it has a name for that. */
static int dump_archives(const struct native_link *link)
{
	unsigned release = link->selection.jdk.release;
	bool has_wide = sizeof(void *) >= 8 && release_has(release, WIDE_BASE_ARCHIVE);
	char wide[] = "-XX:-UseCompressedOops";
	char plain[] = "-XX:-UseCompactObjectHeaders";
	int r = dump_archive(link, NULL, NULL);

	if (r >= 0 && has_wide)
		r = dump_archive(link, wide, NULL);
	if (r < 0 || !has_wide || !release_has(release, COMPACT_HEADERS))
		return r;
	r = dump_archive(link, plain, NULL);
	return r < 0 ? r : dump_archive(link, plain, wide);
}

static int write_image(struct native_link *link)
{
	int r = new_directory_open(link->ctx, link->options.output, &link->tree);

	if (r < 0)
		return r;
	r = parallel_for(link->ctx, NULL, 1 + link->files.count, write_part, link);
	if (r >= 0 && link->options.cds_archive)
		r = dump_archives(link);
	return r < 0 ? r : atomic_directory_commit(link->ctx, &link->tree.directory);
}

int native_link(const struct context *ctx, const struct link_request *request,
		struct buffer *output)
{
	_cleanup_(native_link_release) struct native_link link = { .ctx = ctx };
	int r = read_options(&link, request);

	if (r >= 0)
		r = new_directory_check(ctx, link.options.output);
	if (r < 0)
		return r;
	r = plan(&link, request);
	if (r >= 0 && link.options.verbose)
		r = report_write(&link.selection.jdk, &link.selection.modules, output);
	if (r >= 0)
		r = write_image(&link);
	return link.selection.jdk.source ? source_advise(link.selection.jdk.source, r) : r;
}

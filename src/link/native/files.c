#include "link/native/files.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/elf-debug.h"
#include "java/release.h"
#include "link/native/file-patterns.h"
#include "link/native/launcher.h"
#include "link/native/reader.h"
#include "link/native/release-file.h"
#include "link/native/vm.h"

enum {
	/* A library is stripped in memory. The largest of a JDK is then some 30 MB. */
	STRIPPED_MAX_SIZE = 1 << 30
};

struct planner {
	const struct link_jdk *jdk;
	const struct native_options *options;
	struct image_files *files;
	struct file_patterns excluded;
	struct table owners;  /* from a path to the name of the module that has it */
	struct table notices; /* from a legal file's name and digest to the first such path */
	struct table titles;  /* from the name alone to the first */
	const struct java_module *base;
	struct entry_reader reader;
	bool has_commands;
};

static void planner_release(struct planner *planner)
{
	file_patterns_release(&planner->excluded);
	table_destroy(&planner->owners, free);
	table_destroy(&planner->notices, free);
	table_release(&planner->titles);
	entry_reader_release(&planner->reader);
}

static mode_t mode_of(const char *path)
{
	const char *name = path_name(path);

	if (starts_with(path, "bin/") ||
	    (starts_with(path, "lib/") && (streq(name, "jspawnhelper") || streq(name, "jexec"))))
		return 0755;
	return starts_with(path, "legal/") ? 0444 : 0644;
}

/* Takes PATH over. OWNER is for messages, and outlives the planner. */
static int add_file(struct planner *planner, char *path, const char *owner, struct image_file **out)
{
	struct image_file *file = path ? ARRAY_ADD(planner->files) : NULL;
	const char **first;

	if (!file) {
		free(path);
		return -ENOMEM;
	}
	*file = (struct image_file){ path, .mode = mode_of(path) };
	*out = file;
	first = table_intern(&planner->owners, span_of(path), sizeof(*first));
	if (!first)
		return -ENOMEM;
	if (*first || streq(path, "lib/modules"))
		return log_error(planner->jdk->install->ctx, -EEXIST,
				 "%s would come from both %s and %s", path,
				 *first ? *first : "the link", owner);
	*first = owner;
	planner->has_commands |= starts_with(path, "bin/");
	return 0;
}

/* FILE is the first notice of its name and content. */
static int check_notice(struct planner *planner, const struct image_file *file)
{
	struct span title = span_of(path_name(file->path));
	const char *other = table_get(&planner->titles, title);

	if (!other)
		return table_put(&planner->titles, title, file->path);
	return planner->options->same_notices
		       ? log_error(planner->jdk->install->ctx, -EINVAL,
				   "--dedup-legal-notices: %s and %s differ", other, file->path)
		       : 0;
}

/* A notice that another module has too, under the same name, becomes a link to that one. */
static int share_notice(struct planner *planner, struct image_file *file)
{
	_cleanup_buffer_ struct buffer key = { 0 };
	_cleanup_free_ char *from =
		text_format("/%.*s", (int)(path_name(file->path) - file->path - 1), file->path);
	_cleanup_free_ char *to = NULL;
	const char **first;
	struct digest digest;
	struct span bytes;
	int r = entry_read_whole(&planner->reader, file->module, file->entry, &bytes);

	if (r < 0)
		return r;
	if (planner->reader.left_out) {
		free(file->path);
		planner->files->count--;
		return 0;
	}
	digest = digest_of(bytes);
	buffer_append(&key, HASH_SPAN(digest));
	buffer_append(&key, span_of(path_name(file->path)));
	first = table_intern(&planner->notices, buffer_span(&key), sizeof(*first));
	if (!first || !from || key.failed)
		return -ENOMEM;
	if (!*first) {
		*first = file->path;
		file->module = NULL;
		buffer_append(&file->text, bytes);
		return file->text.failed ? -ENOMEM : check_notice(planner, file);
	}
	to = text_format("/%s", *first);
	file->link = to ? path_relative(from, to) : NULL;
	return file->link ? 0 : -ENOMEM;
}

static int rewrite_vm_config(struct planner *planner, struct image_file *file)
{
	struct span old;
	int r = entry_read_whole(&planner->reader, file->module, file->entry, &old);

	if (r < 0)
		return r;
	file->module = NULL;
	vm_write_config(planner->options->vm, planner->base, old, &file->text);
	return buffer_status(&file->text);
}

static bool is_unwanted(const struct planner *planner, const struct java_module *module,
			const char *path)
{
	const struct native_options *options = planner->options;

	return (options->vm && module == planner->base && vm_is_others(options->vm, path)) ||
	       (options->no_man_pages && starts_with(path, "man/")) ||
	       (options->no_header_files && starts_with(path, "include/")) ||
	       (options->no_commands && starts_with(path, "bin/"));
}

static int plan_entry(struct planner *planner, const struct java_module *module,
		      const struct link_entry *entry)
{
	_cleanup_free_ char *path = module_file_path(module->info.name, entry->name);
	_cleanup_free_ char *full =
		path ? text_format("/%.*s/%s", MODULE_NAME(module), path) : NULL;
	struct image_file *file;
	int r;

	if (!full)
		return -ENOMEM;
	if (is_unwanted(planner, module, path) || file_patterns_match(&planner->excluded, full))
		return 0;
	r = add_file(planner, TAKE_PTR(path), module->path, &file);
	if (r < 0)
		return r;
	file->module = module;
	file->entry = entry;
	file->strip = planner->options->strip_native &&
		      release_has(planner->jdk->release, STRIPS_NATIVE_DEBUG) &&
		      (starts_with(file->path, "bin/") ||
		       (starts_with(file->path, "lib/") && ends_with(file->path, ".so")));
	if (planner->options->vm && starts_with(file->path, "lib/") &&
	    ends_with(file->path, "jvm.cfg"))
		return rewrite_vm_config(planner, file);
	return starts_with(file->path, "legal/") ? share_notice(planner, file) : 0;
}

/* As for jlink, an image with no commands gets no launcher. */
static int plan_launcher(struct planner *planner, const struct module_set *modules,
			 const char *request)
{
	const struct context *ctx = planner->jdk->install->ctx;
	_cleanup_buffer_ struct buffer script = { 0 };
	_cleanup_free_ char *path = NULL;
	struct image_file *file;
	int r = launcher_script(ctx, request, modules, &path, &script);

	if (r < 0)
		return r;
	if (!planner->has_commands) {
		log_warning(ctx, "--launcher %s: left out, since the image has no bin/java",
			    request);
		return 0;
	}
	r = add_file(planner, TAKE_PTR(path), "--launcher", &file);
	if (r < 0)
		return r;
	buffer_append(&file->text, buffer_span(&script));
	return buffer_status(&file->text);
}

int image_files_plan(const struct link_jdk *jdk, const struct native_options *options,
		     const struct module_set *modules, struct image_files *files)
{
	_cleanup_(planner_release) struct planner planner = { jdk, options, files,
							      .base = modules->items[0],
							      .reader.jdk = jdk };
	const struct context *ctx = jdk->install->ctx;
	struct image_file *release;
	int r = options->excluded_files
			? file_patterns_parse(ctx, options->excluded_files, &planner.excluded)
			: 0;

	if (r >= 0 && options->vm)
		r = vm_check(ctx, options->vm, planner.base);
	for (size_t i = 0; i < modules->count; i++)
		for (size_t j = 0; r >= 0 && j < modules->items[i]->contents->files.count; j++)
			r = plan_entry(&planner, modules->items[i],
				       &modules->items[i]->contents->files.items[j]);
	for (size_t i = 0; r >= 0 && i < options->launchers.count; i++)
		r = plan_launcher(&planner, modules, options->launchers.items[i]);
	if (r < 0)
		return r;
	r = add_file(&planner, strdup("release"), "the link", &release);
	return r < 0 ? r
		     : release_file_write(ctx, &options->release_infos, modules, &release->text);
}

static int write_content(const struct image_file *file, struct entry_reader *reader,
			 struct output *output)
{
	_cleanup_buffer_ struct buffer stripped = { 0 };
	struct cause cause;
	int r = file->strip
			? elf_remove_debug(&reader->pieces, STRIPPED_MAX_SIZE, &stripped, &cause)
			: 0;

	if (r >= 0 && stripped.size > 0)
		output_write(output, buffer_span(&stripped));
	else if (r >= 0)
		r = pieces_each(&reader->pieces, output_sink, output, &cause);
	return r < 0 ? log_cause(reader->jdk->install->ctx, r, reader->origin, &cause) : 0;
}

/* It gives what the system says of writing in *ERROR, and has logged what it returns. */
static int write_at(const struct link_jdk *jdk, const struct image_file *file, const char *path,
		    int *error)
{
	_cleanup_entry_reader_ struct entry_reader reader = { jdk, .pieces = pieces_of(buffer_span(
									   &file->text)) };
	struct output output;
	int r = file->module && !file->link ? entry_read(&reader, file->module, file->entry) : 0;

	if (r < 0 || reader.left_out)
		return r;
	*error = tree_make_parents(path);
	if (*error >= 0 && file->link)
		*error = symlink(file->link, path) < 0 ? last_error() : 0;
	if (*error < 0 || file->link)
		return 0;
	output = output_create(path, file->mode);
	output.will_sync = true;
	r = write_content(file, &reader, &output);
	*error = output_close(&output, false);
	return r;
}

int image_file_write(const struct link_jdk *jdk, const struct image_file *file,
		     const char *directory, const char *output)
{
	_cleanup_free_ char *path = path_join(directory, file->path);
	int error = 0;
	int r = path ? write_at(jdk, file, path, &error) : -ENOMEM;

	if (r < 0 || error >= 0)
		return r;
	return log_error(jdk->install->ctx, error, "%s/%s: cannot write: %s", output, file->path,
			 error_text(error));
}

void image_files_release(struct image_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->items[i].path);
		free(files->items[i].link);
		buffer_release(&files->items[i].text);
	}
	free(files->items);
}

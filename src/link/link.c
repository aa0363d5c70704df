#include "link/link.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "java/vm-options.h"
#include "jdk/jdk.h"
#include "jdk/switch.h"
#include "jmods/rebuild.h"
#include "jmods/view.h"
#include "jmods/wrap.h"
#include "link/modules.h"
#include "link/stock/command.h"

static void link_release(struct link *link)
{
	link_args_release(&link->args);
	strings_release(&link->aliases);
	install_close(&link->install);
	finder_release(&link->path);
	strings_release(&link->argv);
	free(link->home);
	free(link->jmods);
	free(link->java_home);
	scratch_release(&link->scratch);
}

/* jlink bakes these into an image: options for its JVM, and arguments for its own jlink. */
static int read_baked_options(struct link *link, const struct install *tool)
{
	const struct jimage_resource *options =
		jimage_find(jimage_module(&tool->image, JAVA_BASE), IMAGE_OPTIONS);
	_cleanup_buffer_ struct buffer scratch = { 0 };
	struct span text = span_of("");
	int r = options ? install_read(tool, options, &scratch, &text) : 0;

	link->args.tunes_vm |= may_tune_vm(text);
	link->args.beyond_roots |=
		jimage_find(jimage_module(&tool->image, "jdk.jlink"), BAKED_JLINK_OPTIONS) != NULL;
	return r;
}

/* For a tool whose own modules are not linked. What cannot be read may hold any option. */
static int read_tool_alone(struct link *link)
{
	const struct install_request request = { .place.home = link->home };
	_cleanup_install_ struct install tool = { 0 };
	int r = install_open(&silent_context, &request, &tool);

	if (r >= 0)
		r = read_baked_options(link, &tool);
	link->args.tunes_vm |= r < 0;
	return r == -ENOMEM ? r : 0;
}

static int open_installs(struct link *link)
{
	const struct link_request *request = link->request;
	const struct install_request linked = {
		.place = { request->target ? request->target : link->home, request->root },
	};
	int r = install_open(link->ctx, &linked, &link->install);

	if (r < 0)
		return r;
	return request->target ? read_tool_alone(link) : read_baked_options(link, &link->install);
}

/* VIEW is the view that the JDK was named by, or NULL. */
static int list_aliases(struct link *link, const char *view)
{
	if (strings_take(&link->aliases, path_join(link->install.files.home, "jmods")) < 0 ||
	    strings_take(&link->aliases, install_path(&link->install, "jmods")) < 0)
		return -ENOMEM;
	if (!view || link->request->target)
		return 0;
	link->java_home = strdup(view);
	return link->java_home ? strings_take(&link->aliases, path_join(view, "jmods")) : -ENOMEM;
}

/* Of a JDK that is too new for us, its own tool knows best, unless it would meet our old jmods. */
static bool is_for_stock_tool_alone(const struct link *link)
{
	_cleanup_free_ char *image = path_join(link->home, "lib/modules");
	_cleanup_free_ char *stamp = path_join(link->home, "jmods/" STAMP_NAME);
	_cleanup_mapping_ struct mapping file = { 0 };
	struct cause cause;

	return !link->request->target && !link->request->installed && image && stamp &&
	       mapping_open(image, &file) >= 0 &&
	       jimage_check_version(file.bytes, &cause) == -EPROTONOSUPPORT && !file_exists(stamp);
}

static int open_jdks(struct link *link)
{
	_cleanup_jdk_ struct jdk jdk = { 0 };
	int r = jdk_open(link->ctx, link->request->jdk, &jdk);

	if (r < 0)
		return r;
	r = view_resolve(link->ctx, jdk.home, &link->home);
	if (r < 0)
		return r;
	if (is_for_stock_tool_alone(link))
		link->args.needs_modules = false;
	if (!link->args.needs_modules)
		return read_tool_alone(link);
	r = open_installs(link);
	return r < 0 ? r : list_aliases(link, streq(jdk.home, link->home) ? NULL : jdk.home);
}

static bool is_alias(const struct link *link, const char *path)
{
	_cleanup_free_ char *real = NULL;

	return path && tree_locate(path, &real) >= 0 && strings_contain(&link->aliases, real);
}

/* If ELEMENT names the JDK's jmods, returns "", or the file's name if it names one. Or NULL. */
static const char *within_alias(const struct link *link, const char *element)
{
	_cleanup_free_ char *directory = path_directory(element);

	if (is_alias(link, element))
		return "";
	return is_alias(link, directory) ? path_name(element) : NULL;
}

/* A path is SELF_SUFFICIENT if it has a java.base and names none of the JDK's jmods. */
static int scan_module_path(struct link *link, bool *self_sufficient)
{
	_cleanup_strings_ struct strings elements = { 0 };
	bool named =
		link->request->target || link->args.unread || link->request->tool != LAUNCHER_JLINK;
	int r = strings_add_split(&elements, link_args_module_path(&link->args), ':');

	/* What cannot be read is left for jlink to complain of. */
	link->path = (struct finder){ link->ctx, UINT16_MAX, PHASE_LINK, .is_lenient = true };
	for (size_t i = 0; r >= 0 && i < elements.count; i++) {
		if (within_alias(link, elements.items[i]))
			named = true;
		else
			r = finder_add_element(&link->path, elements.items[i]);
	}
	*self_sufficient = !named && module_set_find(&link->path.found, span_of(JAVA_BASE));
	return r;
}

static int rebuild_jmods(struct link *link)
{
	_cleanup_packaged_ struct packaged own = { 0 };
	_cleanup_source_ struct source source = { 0 };
	_cleanup_strings_ struct strings modules = { 0 };
	struct rebuild rebuild = {
		&source,
		.form = link->args.keeps_jmods ? REBUILD_ORIGINAL : REBUILD_FOR_LINK,
	};
	int r = link->args.beyond_roots ? 0
					: link_select(&link->install, &link->path.found,
						      &link->args.roots, &modules);

	rebuild.modules = modules.count > 0 ? &modules : NULL;
	if (r < 0)
		return r;
	r = packaged_scan(&link->install, NULL, &own);
	if (r < 0)
		return r;
	r = source_open_best(&link->install, &own,
			     link->request->installed     ? TAKE_INSTALLED
			     : link->args.ignores_changes ? TAKE_CHANGED
							  : TAKE_ORIGINALS,
			     &source);
	if (r < 0)
		return r;
	r = scratch_open(link->ctx, &link->scratch);
	if (r < 0)
		return r;
	r = view_link_home(&link->install, &own, link->scratch.path);
	if (r < 0)
		return r;

	free(link->java_home);
	link->java_home = strdup(link->scratch.path);
	rebuild.directory = link->jmods = path_join(link->scratch.path, "jmods");
	r = link->java_home && link->jmods ? rebuild_run(&rebuild, NULL) : -ENOMEM;
	return MIN(r, 0);
}

/* Takes the last alias for the jmods, if it will do. */
static int try_directory(struct link *link)
{
	const char *directory = link->aliases.items[link->aliases.count - 1];
	_cleanup_packaged_ struct packaged packaged = { 0 };
	int r = packaged_scan(&link->install, directory, &packaged);

	if (r < 0)
		return r;
	if (packaged.state == PACKAGED_STALE && link->args.unread)
		return log_error(
			link->ctx, -ESTALE,
			"%s: stale, and %s, which cannot be read, may name it; restore it again",
			directory, link->args.unread);
	if (packaged.state == PACKAGED_STALE)
		log_warning(link->ctx, "%s: restored before the JDK last changed, so not used",
			    directory);
	if (link->request->installed || (packaged.state != PACKAGED_ORIGINAL &&
					 (packaged.state != PACKAGED_RESTORED || packaged.lacking)))
		return 0;
	link->jmods = TAKE_PTR(packaged.path);
	return 0;
}

/* Appends the module path TEXT with the aliases replaced. Returns whether there were any. */
static bool redirect(const struct link *link, const char *text, struct buffer *out)
{
	bool changed = false;

	for (struct span rest = span_of(text); rest.size > 0;) {
		struct span part = span_split(&rest, ':');
		_cleanup_free_ char *element = span_dup(part);
		const char *name = element && *element ? within_alias(link, element) : NULL;

		out->failed |= !element;
		if (name)
			buffer_printf(out, "%s/%s", link->jmods, name);
		else
			buffer_append(out, part);
		buffer_append(out, span_of(rest.size > 0 ? ":" : ""));
		changed |= name != NULL;
	}
	return changed;
}

static int redirect_module_paths(struct link *link)
{
	struct link_args *args = &link->args;

	for (size_t i = 0; i < args->module_paths.count; i++) {
		_cleanup_buffer_ struct buffer text = { 0 };
		struct word_part part = args->module_paths.items[i];
		bool changed = redirect(link, link_args_value(args, part), &text);

		if (text.failed ||
		    (changed && link_args_replace(args, part, buffer_text(&text)) < 0))
			return -ENOMEM;
	}
	return 0;
}

static int find_jmods(struct link *link)
{
	bool self_sufficient;
	int r = scan_module_path(link, &self_sufficient);

	/* jlink then looks nowhere else. */
	if (r < 0 || self_sufficient)
		return r;
	r = try_directory(link);
	if (r < 0)
		return r;
	/* A view may have gone stale because an upgrade brought real jmods. */
	if (!link->jmods && link->java_home) {
		char **last = &link->aliases.items[link->aliases.count - 1];
		char *own = last[-1];

		last[-1] = *last;
		*last = own;
		free(TAKE_PTR(link->java_home));
		r = try_directory(link);
	}
	if (r < 0)
		return r;
	r = !link->jmods ? rebuild_jmods(link) : 0;
	return r < 0 ? r : redirect_module_paths(link);
}

static int make_stock(const struct context *ctx, const char *home)
{
	const struct jdk_place place = { .home = home };
	_cleanup_jdk_files_ struct jdk_files files = { 0 };
	int r = jdk_files_open(ctx, &place, &files);

	if (r < 0)
		return r;
	r = switch_set(ctx, &files, &(struct switch_parts){ 0 }, &(struct diversion){ 0 });
	return r < 0 ? r : jmods_unwrap(ctx, &place);
}

/* jpackage copies a runtime as it finds it, so it gets a stock copy of a wrapped or enabled one. */
static int replace_runtime(struct link *link)
{
	struct word_part part = link->args.runtime_image;
	_cleanup_free_ char *runtime = NULL;
	_cleanup_free_ char *copy = NULL;
	int r;

	if (part.word + part.start == 0 || link->args.unread ||
	    !(runtime = realpath(link_args_value(&link->args, part), NULL)) ||
	    (!is_wrapped(runtime) && !switch_has_traces(runtime)))
		return 0;

	r = scratch_open(link->ctx, &link->scratch);
	if (r < 0)
		return r;
	copy = path_join(link->scratch.path, path_name(runtime));
	r = copy ? tree_copy(runtime, copy) : -ENOMEM;
	if (r < 0)
		return log_error(link->ctx, r, "%s: cannot copy: %s", runtime, error_text(r));
	r = make_stock(link->ctx, copy);
	return r < 0 ? r : link_args_replace(&link->args, part, copy);
}

int link_run(const struct context *ctx, const struct link_request *request, struct buffer *output)
{
	_cleanup_(link_release) struct link link = { ctx, .request = request };
	const char *image;
	int r = link_args_parse(&link.args, request->tool, request->arguments);

	if (r < 0)
		return r;
	r = open_jdks(&link);
	if (r < 0)
		return r;
	r = link.args.needs_modules ? find_jmods(&link) : replace_runtime(&link);
	if (r < 0)
		return r;
	r = link_build_command(&link);
	if (r < 0)
		return r;

	image = link.args.needs_modules && request->tool == LAUNCHER_JLINK ? link.args.output
									   : NULL;
	if (image && file_exists(image))
		image = NULL;
	r = link_run_tool(&link, output);
	if (r == 0 && link.args.unread && request->tool == LAUNCHER_JLINK && !image)
		log_warning(ctx,
			    "%s: jvmdb cannot read it, so an image that it names gets no record",
			    link.args.unread);
	if (r != 0 || !image || !is_directory(image))
		return r;
	return link_record_image(ctx, image, &link.path.found, link.jmods);
}

#include "jmods/link.h"

#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "jdk/jdk.h"
#include "jmods/link-args.h"
#include "jmods/link-modules.h"
#include "jmods/rebuild.h"
#include "jmods/view.h"
#include "jmods/wrap.h"

struct link {
	const struct context *ctx;
	const struct link_request *request;
	struct link_args args;
	char *home;             /* of the JDK whose tool runs */
	struct strings aliases; /* where the user may think that the jmods are; the last is tried */
	struct install install; /* of the JDK whose modules are linked */
	struct module_path path; /* the user's, without the aliases */
	struct scratch scratch;  /* open if the jmods were rebuilt */
	char *jmods;             /* the directory to link from */
	char *java_home;         /* what makes the tool look there, or NULL */
	struct strings argv;
};

static void link_release(struct link *link)
{
	link_args_release(&link->args);
	strings_release(&link->aliases);
	install_close(&link->install);
	module_path_release(&link->path);
	strings_release(&link->argv);
	free(link->home);
	free(link->jmods);
	free(link->java_home);
	scratch_release(&link->scratch);
}

static int open_jdks(struct link *link)
{
	const struct link_request *request = link->request;
	_cleanup_jdk_ struct jdk jdk = { 0 };
	struct install_request install = { .place = { request->target, request->root, NULL } };
	int view;
	int r = jdk_open(link->ctx, request->jdk, &jdk);

	view = r < 0 ? r : view_target(link->ctx, jdk.home, &link->home);
	if (view == 0)
		link->home = TAKE_PTR(jdk.home);
	if (view < 0 || !link->args.needs_modules)
		return MIN(view, 0);

	if (!request->target)
		install.place.home = link->home;
	r = install_open(link->ctx, &install, &link->install);
	if (r >= 0)
		r = strings_take(&link->aliases, path_join(link->install.files.home, "jmods"));
	if (r >= 0)
		r = strings_take(&link->aliases, install_path(&link->install, "jmods"));
	if (r >= 0 && view && !request->target) {
		link->java_home = TAKE_PTR(jdk.home);
		r = strings_take(&link->aliases, path_join(link->java_home, "jmods"));
	}
	return r;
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

/* Returns 1 if the path has a java.base of its own and names none of the JDK's jmods, or 0. */
static int scan_module_path(struct link *link)
{
	_cleanup_strings_ struct strings elements = { 0 };
	bool named =
		link->request->target || link->args.unread || link->request->tool != LAUNCHER_JLINK;
	int r = strings_add_split(&elements, link_args_module_path(&link->args), ':');

	for (size_t i = 0; r >= 0 && i < elements.count; i++) {
		if (within_alias(link, elements.items[i]))
			named = true;
		else
			r = module_path_add(&link->path, elements.items[i]);
	}
	return r < 0 ? r : !named && module_path_find(&link->path, JAVA_BASE);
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
	int r = link->args.beyond_roots
			? 0
			: link_select(&link->install, &link->path, &link->args.roots, &modules);

	rebuild.modules = r > 0 ? &modules : NULL;
	if (r >= 0)
		r = packaged_scan(&link->install, NULL, &own);
	if (r >= 0)
		r = source_open(&link->install, link->request->installed, &source);
	if (r >= 0)
		r = scratch_open(link->ctx, &link->scratch);
	if (r >= 0)
		r = view_link_home(&link->install, &own, link->scratch.path);
	if (r < 0)
		return r;

	free(link->java_home);
	link->java_home = strdup(link->scratch.path);
	rebuild.directory = link->jmods = path_join(link->scratch.path, "jmods");
	r = link->java_home && link->jmods ? rebuild_run(&rebuild) : -ENOMEM;
	return MIN(r, 0);
}

/* Returns 1 if the last alias will do, or 0. */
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
	if (packaged.state == PACKAGED_ORIGINAL && link->request->installed)
		log_warning(link->ctx, "%s: real jmods, so --installed does nothing", directory);
	if (packaged.state != PACKAGED_ORIGINAL &&
	    (packaged.state != PACKAGED_RESTORED || packaged.lacking || link->request->installed))
		return 0;
	link->jmods = TAKE_PTR(packaged.path);
	return 1;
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
	int r = scan_module_path(link);

	/* jlink then looks nowhere else. */
	if (r > 0)
		return 0;
	if (r == 0)
		r = try_directory(link);
	/* A view may have gone stale because an upgrade brought real jmods. */
	if (r == 0 && link->java_home) {
		char **last = &link->aliases.items[link->aliases.count - 1];
		char *own = last[-1];

		last[-1] = *last;
		*last = own;
		free(TAKE_PTR(link->java_home));
		r = try_directory(link);
	}
	if (r == 0)
		r = rebuild_jmods(link);
	return r < 0 ? r : redirect_module_paths(link);
}

/* jpackage copies a runtime as it finds it, so a wrapped one is replaced by an unwrapped copy. */
static int unwrap_runtime(struct link *link)
{
	struct word_part part = link->args.runtime_image;
	_cleanup_free_ char *runtime = NULL;
	_cleanup_free_ char *copy = NULL;
	int r;

	if (part.word + part.start == 0 || link->args.unread ||
	    !(runtime = realpath(link_args_value(&link->args, part), NULL)) || !is_wrapped(runtime))
		return 0;

	r = scratch_open(link->ctx, &link->scratch);
	if (r < 0)
		return r;
	copy = path_join(link->scratch.path, path_name(runtime));
	r = copy ? tree_copy(runtime, copy) : -ENOMEM;
	if (r < 0)
		return log_error(link->ctx, r, "%s: cannot copy: %s", runtime, error_text(r));
	r = jmods_unwrap(link->ctx, &(struct jdk_place){ .home = copy });
	return r < 0 ? r : link_args_replace(&link->args, part, copy);
}

static int add_arguments(struct link *link)
{
	bool edited = link->args.edited && !link->args.unread;
	const struct strings *words = edited ? &link->args.words : link->request->arguments;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < words->count; i++) {
		const char *escape = edited && words->items[i][0] == '@' ? "@" : "";

		r = strings_take(&link->argv, text_format("%s%s", escape, words->items[i]));
	}
	return r;
}

/* From JDK 22, jlink takes whatever is under its own home to be for its own platform. */
static int add_target(struct link *link)
{
	const char *path = link_args_module_path(&link->args);
	int r = strings_take(&link->argv, text_format("--module-path=%s%s%s", path,
						      *path ? ":" : "", link->jmods));

	if (link->args.unread)
		return log_error(link->ctx, -EINVAL, "%s: cannot be read, which --target needs",
				 link->args.unread);
	if (r < 0 || link->args.has_endian)
		return r;
	return strings_add(&link->argv,
			   link->install.image.big_endian ? "--endian=big" : "--endian=little");
}

/* A link is over in seconds, before the optimising compiler or a concurrent collector pays. */
static int add_vm_flags(struct link *link)
{
	static const char *const variables[] = { "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS" };
	int r;

	if (link->args.tunes_vm || link->args.unread)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *value = getenv(variables[i]);

		if (value && strstr(value, "-XX:"))
			return 0;
	}
	r = strings_add(&link->argv, "-J-XX:+UseSerialGC");
	return r < 0 || link->args.shares_strings
		       ? r
		       : strings_add(&link->argv, "-J-XX:TieredStopAtLevel=1");
}

static int build_command(struct link *link)
{
	const struct launcher *launcher = &launchers[link->request->tool];
	_cleanup_free_ char *usual = path_join(link->home, launcher->path);
	int r = usual ? strings_take(&link->argv, is_wrapper(usual)
							  ? path_join(link->home, launcher->stock)
							  : TAKE_PTR(usual))
		      : -ENOMEM;

	if (r >= 0 && access(link->argv.items[0], X_OK) < 0)
		return log_errno(link->ctx, last_error(), link->argv.items[0]);
	if (r >= 0)
		r = add_vm_flags(link);
	if (r >= 0 && link->java_home && !link->request->target)
		r = strings_take(&link->argv, text_format("-J-Djava.home=%s", link->java_home));
	if (r >= 0)
		r = add_arguments(link);
	return r >= 0 && link->jmods && link->request->target ? add_target(link) : r;
}

/* jlink --verbose has a line "MODULE URL" for each, and the URL of a rebuilt one is soon void. */
static int mark_rebuilt(const struct link *link, struct span text, struct buffer *output)
{
	while (text.size > 0) {
		struct span line = span_split(&text, '\n');
		struct span url = line;
		_cleanup_free_ char *name = span_dup(span_split(&url, ' '));
		_cleanup_free_ char *end = name ? text_format("/%s/jmods/%s" JMOD_SUFFIX,
							      path_name(link->scratch.path), name)
						: NULL;

		if (!end)
			return -ENOMEM;
		if (span_ends_with(url, end) && jimage_module(&link->install.image, name))
			buffer_printf(output, "%s jrt:/%s (jmod-less)", name, name);
		else
			buffer_append(output, line);
		buffer_append_byte(output, '\n');
	}
	return buffer_status(output);
}

static int run_tool(struct link *link, struct buffer *output)
{
	_cleanup_buffer_ struct buffer raw = { 0 };
	bool edit =
		link->scratch.path && link->args.verbose && link->request->tool == LAUNCHER_JLINK;
	int status = scratch_run(&link->scratch, link->argv.items, edit ? &raw : NULL);

	if (status < 0)
		return log_errno(link->ctx, status, link->argv.items[0]);
	return mark_rebuilt(link, buffer_span(&raw), output) < 0 ? -ENOMEM : status;
}

int jmods_link(const struct context *ctx, const struct link_request *request, struct buffer *output)
{
	_cleanup_(link_release) struct link link = { ctx, .request = request };
	const char *image;
	int r = link_args_parse(&link.args, request->tool, request->arguments);

	if (r >= 0)
		r = open_jdks(&link);
	if (r >= 0)
		r = link.args.needs_modules ? find_jmods(&link) : unwrap_runtime(&link);
	if (r >= 0)
		r = build_command(&link);
	if (r < 0)
		return r;

	image = link.args.needs_modules && request->tool == LAUNCHER_JLINK ? link.args.output
									   : NULL;
	if (image && file_exists(image))
		image = NULL;
	r = run_tool(&link, output);
	if (r == 0 && link.args.unread && request->tool == LAUNCHER_JLINK && !image)
		log_warning(ctx,
			    "%s: jvmdb cannot read it, so an image that it names gets no record",
			    link.args.unread);
	if (r != 0 || !image || !is_directory(image))
		return r;
	return link_record_image(ctx, image, &link.path, link.jmods);
}

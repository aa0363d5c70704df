#include "link/native/selection.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "java/module-resolver.h"
#include "java/release.h"
#include "jdk/jdk.h"
#include "jdk/vm.h"
#include "jmods/view.h"
#include "link/native/hashes.h"
#include "link/native/locale-filter.h"

/*
 * If ELEMENT is the jmods of a JDK or of a view, whether or not they exist, sets HOME to the
 * JDK.
 */
static int jdk_of_element(const struct context *ctx, const char *element, char **home)
{
	_cleanup_free_ char *trimmed = path_trim(element);
	_cleanup_free_ char *parent = trimmed ? path_directory(trimmed) : NULL;
	_cleanup_free_ char *image = parent ? path_join(parent, "lib/modules") : NULL;
	_cleanup_free_ char *real = NULL;

	if (!image)
		return -ENOMEM;
	if (!streq(path_name(trimmed), "jmods") || !file_exists(image))
		return 0;
	real = realpath(parent, NULL);
	return real ? view_resolve(ctx, real, home) : log_errno(ctx, last_error(), parent);
}

static int find_home(const struct context *ctx, const struct link_request *request,
		     const struct native_options *options, char **home)
{
	_cleanup_jdk_ struct jdk jdk = { 0 };
	int r = 0;

	if (request->target)
		return view_resolve(ctx, request->target, home);
	for (size_t i = 0; r >= 0 && !*home && i < options->module_path.count; i++)
		r = jdk_of_element(ctx, options->module_path.items[i], home);
	if (r < 0 || *home)
		return r;
	r = request->jdk ? 0 : jdk_open(ctx, NULL, &jdk);
	return r < 0 ? r : view_resolve(ctx, request->jdk ? request->jdk : jdk.home, home);
}

static int read_release(struct selection *selection)
{
	const struct install *install = &selection->install;
	const struct jimage_resource *resource =
		jimage_find(jimage_module(&install->image, JAVA_BASE), MODULE_INFO);
	_cleanup_module_info_ struct module_info info = { 0 };
	_cleanup_buffer_ struct buffer scratch = { 0 };
	struct span bytes = span_of("");
	struct cause cause;
	int r = resource ? install_read(install, resource, &scratch, &bytes) : 0;

	if (r < 0)
		return r;
	r = module_info_parse(&info, bytes, &cause);
	if (r < 0)
		return log_cause(install->ctx, r, install->image_path, &cause);
	selection->jdk = (struct link_jdk){ install, .release = info.release };
	selection->finder = (struct finder){ install->ctx, info.release, .phase = PHASE_LINK };
	r = vm_check_hotspot(install->files.home, &cause);
	if (r < 0)
		return r == -ENOMEM
			       ? r
			       : decline(install->ctx, "%s: %s", install->files.home, cause.text);
	if (!release_is_known(info.release))
		return decline(install->ctx, "%s: JDK %u, and --native knows %d to %u",
			       install->files.home, info.release, OLDEST_RELEASE, newest_release());
	if (!span_starts_with(info.platform, "linux-"))
		return decline(install->ctx, "%s: a JDK for '%.*s', and --native knows only Linux",
			       install->files.home, SPAN_ARGS(info.platform));
	return 0;
}

int selection_open(const struct context *ctx, const struct link_request *request,
		   const struct native_options *options, struct selection *selection)
{
	_cleanup_free_ char *home = NULL;
	int r = find_home(ctx, request, options, &home);

	if (r < 0)
		return r;
	selection->trust = request->installed        ? TAKE_INSTALLED
			   : options->ignore_changes ? TAKE_CHANGED
						     : TAKE_ORIGINALS;
	r = install_open(ctx, &(struct install_request){ .place = { home, request->root } },
			 &selection->install);
	if (r == -EPROTONOSUPPORT)
		return decline(ctx, "%s: too new for --native", home);
	return r < 0 ? r : read_release(selection);
}

/* Real jmods win. Any that we restored hold nothing that their source lacks. */
static int add_jdk(struct selection *selection)
{
	const struct packaged *own = &selection->own;
	bool same = false;
	int r;

	if (selection->jdk.jmods || selection->jdk.source)
		return 0;
	r = packaged_scan(&selection->install, NULL, &selection->own);
	if (r >= 0 && own->state == PACKAGED_ORIGINAL) {
		r = packaged_is_of_image(&selection->install, &same);
		if (r >= 0 && !same)
			return decline(selection->install.ctx,
				       "%s: of another build than lib/modules", own->path);
		selection->jdk.jmods = own->path;
		selection->jdk.installed = selection->trust == TAKE_INSTALLED;
		return r < 0 ? r : finder_add_element(&selection->finder, own->path);
	}
	if (r >= 0)
		r = source_open(&selection->install, selection->trust, &selection->source);
	if (r < 0)
		return r;
	selection->jdk.source = &selection->source;
	r = finder_add_image(&selection->finder, &selection->install.image,
			     selection->install.image_path);
	for (size_t i = 0; r >= 0 && i < own->extra.count; i++) {
		_cleanup_free_ char *path = path_join(own->path, own->extra.items[i]);

		if (!path || ends_with(path, JMOD_SUFFIX) || ends_with(path, ".jar"))
			r = path ? finder_add_element(&selection->finder, path) : -ENOMEM;
	}
	return r;
}

/* ON_PATH learns how many of the finder's modules, from the first, are on the module path. */
static int find_modules(struct selection *selection, const struct native_options *options,
			size_t *on_path)
{
	const struct java_module *base;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < options->module_path.count; i++) {
		const char *element = options->module_path.items[i];
		_cleanup_free_ char *home = NULL;

		r = jdk_of_element(selection->install.ctx, element, &home);
		if (r < 0)
			return r;
		if (!home || !streq(home, selection->install.files.home)) {
			r = finder_add_element(&selection->finder, element);
		} else if (!selection->jdk.named_jmods) {
			selection->jdk.named_jmods = element;
			r = add_jdk(selection);
		}
	}
	*on_path = options->module_path.count > 0 ? selection->finder.found.count : SIZE_MAX;
	if (r >= 0)
		r = add_jdk(selection);
	if (r < 0)
		return r;

	base = module_set_find(&selection->finder.found, span_of(JAVA_BASE));
	if (base->form == MODULE_IN_IMAGE ||
	    (selection->jdk.jmods && path_within(base->path, selection->jdk.jmods)))
		return 0;
	return decline(selection->install.ctx,
		       "%s: --native needs the whole JDK that this is of, as --target JDK",
		       base->path);
}

/* With --limit-modules, a link sees only the roots and what those modules need. */
static int limit(const struct selection *selection, const struct native_options *options,
		 struct module_set *observable)
{
	const struct context *ctx = selection->install.ctx;
	const struct module_set *found = &selection->finder.found;
	int r = resolve_roots(ctx, found, &options->limits, observable);

	if (r >= 0)
		r = resolve_closure(ctx, found, BIND_NOTHING, observable);
	for (size_t i = 0; r >= 0 && i < options->roots.count; i++) {
		struct java_module *root = module_set_find(found, span_of(options->roots.items[i]));

		r = root ? module_set_add(observable, root) : 0;
	}
	return r;
}

static int add_roots(struct selection *selection, const struct native_options *options,
		     const struct module_set *observable, size_t on_path)
{
	_cleanup_strings_ struct strings named = { 0 };
	const struct module_set *found = &selection->finder.found;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < options->roots.count; i++)
		if (!streq(options->roots.items[i], ALL_MODULE_PATH))
			r = strings_add(&named, options->roots.items[i]);
	if (r >= 0 && named.count < options->roots.count) {
		if (on_path == SIZE_MAX &&
		    release_has(selection->jdk.release, EXPLICIT_MODULE_PATH))
			return log_error(selection->install.ctx, -EINVAL,
					 ALL_MODULE_PATH " needs --module-path");
		for (size_t i = 0; r >= 0 && i < MIN(on_path, found->count); i++)
			if (module_set_find(observable, found->items[i]->info.name))
				r = module_set_add(&selection->modules, found->items[i]);
	}
	if (r >= 0)
		r = resolve_roots(selection->install.ctx, observable, &named, &selection->modules);
	if (r >= 0 && selection->modules.count == 0)
		return log_error(selection->install.ctx, -ENOENT,
				 "the module path has no module to link");
	return r;
}

static int check_kinds(const struct selection *selection)
{
	const struct java_module *base =
		module_set_find(&selection->finder.found, span_of(JAVA_BASE));

	for (size_t i = 0; i < selection->modules.count; i++) {
		const struct java_module *module = selection->modules.items[i];
		struct span platform = module->info.platform;

		if (module->form == MODULE_AUTOMATIC)
			return log_error(
				selection->install.ctx, -EINVAL,
				"%s: automatic module %.*s cannot be linked, as it has no " MODULE_INFO
				"; jvmdb image can take it along",
				module->path, MODULE_NAME(module));
		if (platform.size > 0 && !span_equal(platform, base->info.platform))
			return log_error(
				selection->install.ctx, -EINVAL,
				"%s: module %.*s is for the platform %.*s, and the JDK is for %.*s",
				module->path, MODULE_NAME(module), SPAN_ARGS(platform),
				SPAN_ARGS(base->info.platform));
	}
	return 0;
}

static int choose_contents(struct selection *selection, const struct native_options *options)
{
	const struct context *ctx = selection->install.ctx;

	if (options->locales && !module_set_find(&selection->modules, span_of(LOCALE_MODULE)))
		return log_error(ctx, -EINVAL,
				 "--include-locales needs " LOCALE_MODULE " in --add-modules");
	selection->choice.locales = options->locales;
	selection->choice.ignore_signatures = options->ignore_signatures;
	return options->excluded_resources ? file_patterns_parse(ctx, options->excluded_resources,
								 &selection->choice.excluded)
					   : 0;
}

static int list_one(void *data, size_t index)
{
	const struct selection *selection = data;

	return contents_list(&selection->jdk, &selection->choice, selection->ordered.items[index]);
}

static int warn(const struct selection *selection, const struct native_options *options)
{
	const struct context *ctx = selection->install.ctx;
	_cleanup_free_ char *package = NULL;
	struct split_package split;

	/* An image may have one only as files for a compiler. java warns if it is ever resolved. */
	for (size_t i = 0; !options->for_image && i < selection->modules.count; i++)
		if (selection->modules.items[i]->info.resolution & RESOLUTION_INCUBATING)
			log_warning(ctx, "%.*s is an incubator module",
				    MODULE_NAME(selection->modules.items[i]));
	if (resolve_find_split(&selection->modules, &split) < 0 ||
	    !(package = class_name_text(split.name)))
		return -ENOMEM;
	if (split.name.size > 0)
		log_warning(
			ctx,
			"split package: modules %.*s and %.*s both contain %s, so java cannot start with both",
			MODULE_NAME(split.modules[0]), MODULE_NAME(split.modules[1]), package);
	return 0;
}

static int choose(struct selection *selection, const struct native_options *options)
{
	const struct context *ctx = selection->install.ctx;
	_cleanup_module_set_ struct module_set limited = { 0 };
	const struct module_set *observable =
		options->limits.count > 0 ? &limited : &selection->finder.found;
	size_t on_path;
	int r = find_modules(selection, options, &on_path);

	if (r >= 0 && observable == &limited)
		r = limit(selection, options, &limited);
	if (r < 0)
		return r;
	r = add_roots(selection, options, observable, on_path);
	if (r < 0)
		return r;
	r = resolve_closure(ctx, observable, options->bind_services ? BIND_ALL : BIND_NOTHING,
			    &selection->modules);
	if (r < 0)
		return r;
	r = check_kinds(selection);
	return r < 0 ? r : resolve_order(ctx, &selection->modules, &selection->ordered);
}

int selection_resolve(struct selection *selection, const struct native_options *options)
{
	const struct context *ctx = selection->install.ctx;
	int r = choose(selection, options);

	if (r >= 0)
		r = choose_contents(selection, options);
	if (r < 0)
		return r;
	if (selection->jdk.source && selection->trust != TAKE_INSTALLED)
		source_state_limits(selection->jdk.source);
	r = parallel_for(ctx, NULL, selection->ordered.count, list_one, selection);
	for (size_t i = 0; r >= 0 && i < selection->modules.count; i++)
		r = resolve_check(ctx, &selection->modules, selection->modules.items[i]);
	if (r < 0)
		return r;
	r = hashes_check(&selection->jdk, &selection->modules);
	return r < 0 ? r : warn(selection, options);
}

void selection_close(struct selection *selection)
{
	module_set_release(&selection->ordered);
	module_set_release(&selection->modules);
	file_patterns_release(&selection->choice.excluded);
	module_contents_release(&selection->finder.found);
	finder_release(&selection->finder);
	source_close(&selection->source);
	packaged_release(&selection->own);
	install_close(&selection->install);
}

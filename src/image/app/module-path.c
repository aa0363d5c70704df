#include "image/app/module-path.h"

#include "base/text.h"
#include "java/module-resolver.h"

#define ADD_MODULES "--add-modules="

struct module_path {
	struct program *program;
	struct finder finder;
	struct module_set observable; /* the JDK's modules hide those of the path */
	struct module_set resolved;
	struct module_set linked;
};

static void module_path_release(struct module_path *path)
{
	module_set_release(&path->linked);
	module_set_release(&path->resolved);
	module_set_release(&path->observable);
	finder_release(&path->finder);
}

static int add_all(struct module_set *set, const struct module_set *modules)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < modules->count; i++)
		r = module_set_add(set, modules->items[i]);
	return r;
}

static int add_root(struct module_path *path, struct span name)
{
	struct java_module *module = module_set_find(&path->observable, name);

	if (span_is(name, ALL_MODULE_PATH))
		return add_all(&path->resolved, &path->finder.found);
	return module ? module_set_add(&path->resolved, module) : 0;
}

static struct span main_module(const struct java_command *command)
{
	struct span main = span_of(command->kind == MAIN_MODULE ? command->main : "");

	return span_split(&main, '/');
}

/* The jmods that java would resolve are linked, and so is all that they require. */
static int resolve(struct module_path *path, const struct java_command *command,
		   const struct jdk_modules *jdk)
{
	int r = add_root(path, main_module(command));

	for (size_t i = 0; i < command->options.count; i++) {
		struct span list = span_of(command->options.items[i]);

		if (!span_starts_with(list, ADD_MODULES))
			continue;
		for (span_split(&list, '='); r >= 0 && list.size > 0;)
			r = add_root(path, span_split(&list, ','));
	}
	if (r >= 0 && command->kind != MAIN_MODULE)
		r = resolve_default_roots(&jdk->finder.found, &path->resolved);
	if (r >= 0)
		r = resolve_closure(NULL, &path->observable, BIND_STABLE, &path->resolved);
	for (size_t i = 0; r >= 0 && i < path->resolved.count; i++)
		if (path->resolved.items[i]->form == MODULE_JMOD &&
		    module_set_find(&path->observable, path->resolved.items[i]->info.name) ==
			    path->resolved.items[i])
			r = module_set_add(&path->linked, path->resolved.items[i]);
	return r < 0 ? r
		     : resolve_closure(path->finder.ctx, &path->observable, BIND_NOTHING,
				       &path->linked);
}

static int add_linked(struct program *program, const struct java_module *module, bool is_root)
{
	int r = strings_take(&program->linked_modules, span_dup(module->info.name));

	if (r < 0 || module->form == MODULE_IN_IMAGE)
		return r;
	if (module->form == MODULE_AUTOMATIC)
		return log_error(program->files.ctx, -ENOTSUP,
				 "%s: a jmod requires it, and an automatic module cannot be linked",
				 module->path);
	r = app_files_judge(&program->files, module->path, module->form != MODULE_DIRECTORY);
	if (r >= 0 && is_root)
		r = strings_take(&program->options,
				 text_format(ADD_MODULES "%.*s", MODULE_NAME(module)));
	return r < 0 ? r : strings_add(&program->linked, module->path);
}

static int add_copied(struct program *program, const struct java_module *module, bool is_main)
{
	const char *place;
	struct cause cause;
	int r = image_jars_add(&program->jars, module->path, ROLE_MODULE, NULL, &place, &cause);

	if (r < 0)
		return r == -ENOENT ? log_cause(program->files.ctx, r, module->path, &cause) : r;
	if (is_main && strings_add(&program->own, place) < 0)
		return -ENOMEM;
	return strings_add(&program->module_path, place);
}

static bool adds_whole_path(const struct java_command *command)
{
	for (size_t i = 0; i < command->options.count; i++)
		if (starts_with(command->options.items[i], ADD_MODULES) &&
		    strstr(command->options.items[i], ALL_MODULE_PATH))
			return true;
	return false;
}

int module_path_gather(struct program *program, const struct java_command *command,
		       const struct jdk_modules *jdk)
{
	const char *text = java_command_value(command, MODULE_PATH_OPTION);
	_cleanup_(module_path_release) struct module_path path = {
		program, .finder = { program->files.ctx, jdk->release, .phase = PHASE_LINK }
	};
	const struct module_set *found = &path.finder.found;
	_cleanup_strings_ struct strings elements = { 0 };
	const struct java_module *main;
	int r;

	if (!text)
		return 0;
	r = strings_add_split(&elements, text, ':');
	for (size_t i = 0; r >= 0 && i < elements.count; i++) {
		if (access(elements.items[i], F_OK) < 0)
			log_warning(program->files.ctx, "%s: %s; left out", elements.items[i],
				    error_text(last_error()));
		r = finder_add_element(&path.finder, elements.items[i]);
	}
	if (r < 0 || add_all(&path.observable, &jdk->finder.found) < 0 ||
	    add_all(&path.observable, found) < 0)
		return r < 0 ? r : -ENOMEM;
	main = module_set_find(found, main_module(command));
	r = main && main->form != MODULE_JMOD ? home_find(&program->files.home, main->path) : 0;
	if (r >= 0)
		r = resolve(&path, command, jdk);
	for (size_t i = 0; r >= 0 && i < path.linked.count; i++)
		r = add_linked(program, path.linked.items[i], adds_whole_path(command));
	for (size_t i = 0; r >= 0 && i < found->count; i++)
		if (found->items[i]->form != MODULE_JMOD &&
		    !module_set_find(&path.linked, found->items[i]->info.name))
			r = add_copied(program, found->items[i], found->items[i] == main);
	return r;
}

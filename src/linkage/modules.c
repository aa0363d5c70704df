#include "linkage/modules.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/module-info.h"
#include "java/module-resolver.h"
#include "java/nested.h"
#include "java/services.h"

struct module_search {
	const struct loader *loader;
	struct libraries *libraries;
	bool services;
	const struct class_reader *reader;
	struct module_needs *out;
	struct strings *jars; /* those that count whole */
	/* Where the search is. */
	struct scope *scope;
	const struct code_source *source;
	struct span class;
	bool opens_file_systems; /* that class does */
};

static void module_need_release(struct module_need *need)
{
	free(need->jar);
	free(need->needed_by);
	free(need->why);
}

static struct module_need *find_need(const struct module_needs *needs, const char *module)
{
	for (size_t i = 0; i < needs->count; i++)
		if (needs->items[i].module == module)
			return &needs->items[i];
	return NULL;
}

/* MODULE is as the image names it. The reason is VERB, the class NAME, and then REST. */
static int add_module(struct module_search *search, const char *module, bool is_indirect,
		      const char *verb, struct span name, const char *rest)
{
	struct module_need *need = find_need(search->out, module);
	_cleanup_free_ char *text = NULL;

	if (need && (is_indirect || !need->is_indirect))
		return 0;
	if (need)
		module_need_release(need);
	else
		need = ARRAY_ADD(search->out);
	if (!need)
		return -ENOMEM;
	text = class_name_text(name);
	*need = (struct module_need){
		module,
		is_indirect,
		strdup(search->source->path),
		class_name_text(search->class),
		text ? text_format("%s %s%s%s", verb, text, *rest ? ", " : "", rest) : NULL,
	};
	return need->jar && need->needed_by && need->why ? 0 : -ENOMEM;
}

/* The name of one of the JDK's modules, as the image has it. */
static const char *name_in_image(const struct jdk_modules *jdk, struct span name)
{
	const struct jimage_module *module = jimage_module_named(&jdk->image, name);

	return module ? module->name : NULL;
}

static int add_tools(struct module_search *search, struct span class)
{
	const struct jdk_modules *jdk = search->libraries->jdk;
	const struct module_set *system = &jdk->finder.found;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < system->count; i++)
		if (services_has_tool(system->items[i], class))
			r = add_module(search, name_in_image(jdk, system->items[i]->info.name),
				       true, "uses", class, "which finds its tools");
	return r;
}

static int add_named(void *data, struct span name)
{
	struct module_search *search = data;
	const struct jdk_package *package = jdk_package_of(search->libraries->jdk, name);
	const struct need *need;

	if (!class_name_valid(name, '/'))
		return 0;
	search->opens_file_systems |= span_is(name, "java/nio/file/FileSystems");
	if (package && search->services && services_lead_to_tools(name) &&
	    add_tools(search, name) < 0)
		return -ENOMEM;
	if (package)
		return add_module(search, package->module, false, "uses", name, "");
	return search->libraries->path->count > 0 ? scope_find(search->scope, name, &need) : 0;
}

/* Such a string is there for Class.forName(), or for a setting that leads to it. */
static int add_if_class_name(struct module_search *search, struct span text)
{
	const struct jdk_modules *jdk = search->libraries->jdk;
	_cleanup_buffer_ struct buffer bytes = { 0 };
	const struct jdk_package *package;
	uint8_t name[200];
	struct cause cause;
	int r;

	if (text.size > sizeof(name) || !span_contains(text, '.') || span_contains(text, '/'))
		return 0;
	for (size_t i = 0; i < text.size; i++)
		name[i] = text.data[i] == '.' ? '/' : text.data[i];
	text.data = name;
	package = jdk_package_of(jdk, text);
	if (!package || find_need(search->out, package->module))
		return 0;
	r = jdk_read_class(jdk, text, &bytes, &cause);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return add_module(search, package->module, true, "names", text, "in a string");
}

static int add_whole_api(struct module_search *search, bool incubating, const char *verb)
{
	const struct jdk_modules *jdk = search->libraries->jdk;
	const struct module_set *system = &jdk->finder.found;
	_cleanup_module_set_ struct module_set roots = { 0 };
	int r = resolve_default_roots(system, &roots);

	for (size_t i = 0; r >= 0 && incubating && i < system->count; i++)
		if (system->items[i]->info.resolution & RESOLUTION_INCUBATING)
			r = module_set_add(&roots, system->items[i]);
	for (size_t i = 0; r >= 0 && i < roots.count; i++)
		r = add_module(search, name_in_image(jdk, roots.items[i]->info.name), true, verb,
			       roots.items[i]->info.name, "");
	return r;
}

static int add_text(void *data, struct span text)
{
	struct module_search *search = data;

	return search->opens_file_systems && span_starts_with(text, JRT_SCHEME)
		       ? add_whole_api(search, true,
				       "reads the JDK's classes as files, such as those of")
		       : add_if_class_name(search, text);
}

static int add_class(struct module_search *search, struct parsed_class *class)
{
	struct cause cause;
	int r;

	if (!class || class->damage)
		return 0;
	search->source = class->source;
	search->class = class->body.name;
	search->opens_file_systems = false;
	r = class_data_refs(&class->data, NAME_GENERIC, add_named, search, &cause);
	if (r >= 0 && search->reader)
		r = search->reader->read(search->reader->data, &class->data, &class->body);
	if (r < 0 || !search->services)
		return r;
	r = class_data_texts(&class->data, add_text, search);
	return r >= 0 && services_is_interpreter(&class->body)
		       ? add_whole_api(search, false, "runs scripts, which may use")
		       : r;
}

static int add_requires(struct module_search *search, const struct code_source *source)
{
	_cleanup_module_info_ struct module_info info = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct cause cause;
	int r;

	if (source->module_info.name.size == 0)
		return 0;
	r = code_source_read(source, &source->module_info, &bytes, &cause);
	if (r >= 0)
		r = module_info_parse(&info, buffer_span(&bytes), &cause);
	if (r < 0)
		return libraries_skip(search->libraries, r, source->path, cause.text);
	search->source = source;
	search->class = span_of("module-info");
	FOR_EACH_CLAUSE (required, &info, CLAUSE_REQUIRES) {
		const char *module = name_in_image(search->libraries->jdk, required->name);

		if (r >= 0 && module && !(required->flags & REQUIRES_STATIC))
			r = add_module(search, module, false, "requires", required->name, "");
	}
	return r;
}

/* Following a class adds to the scope's needs. */
static int add_reached(struct module_search *search, struct scope *scope)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < scope->needs.count; i++) {
		const struct need *need = scope->needs.items[i];
		struct parsed_class *class;

		if (!need_is_external(scope, need) ||
		    strings_contain(search->jars, need->source->path))
			continue;
		r = libraries_class(search->libraries, need->source, need->name, &class);
		if (r >= 0)
			r = add_class(search, class);
	}
	return r;
}

/* The program's own loader takes them, as that of an unpacked war does. */
static int add_jars_under(struct module_search *search, const char *directory)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = tree_list(directory, &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *path = path_join(directory, names.items[i]);
		_cleanup_jar_ struct jar jar = JAR_CLOSED;
		struct cause cause;

		if (!path)
			return -ENOMEM;
		if (!nested_is_archive(span_of(path)) || is_directory(path) ||
		    strings_contain(search->jars, path))
			continue;
		r = jar_open(&jar, path, &cause);
		r = r < 0 ? libraries_skip(search->libraries, r, path, cause.text)
			  : strings_add(search->jars, path);
	}
	return r < 0 ? log_errno(search->libraries->ctx, r, directory) : 0;
}

static int examine(struct module_search start, const char *path)
{
	struct module_search *search = &start;
	struct libraries *libraries = search->libraries;
	HOLD_CLASSES(libraries);
	_cleanup_subject_ struct subject subject = { 0 };
	_cleanup_scope_ struct scope scope = scope_of(search->loader, &subject);
	struct cause cause;
	int r;

	search->scope = &scope;
	r = subject_open(libraries, path, SUBJECT_CLASSES, &subject, &cause);
	if (r < 0)
		return log_cause(libraries->ctx, r, path, &cause);
	r = libraries->path->count > 0 ? scope_open(&scope, EDGES_NEEDED)
				       : loader_closure(search->loader, subject_file(&subject),
							NULL, &scope.class_path);
	for (size_t i = 0; r >= 0 && i < scope.class_path.count; i++)
		if (!strings_contain(search->jars, scope.class_path.items[i]->path))
			r = strings_add(search->jars, scope.class_path.items[i]->path);
	for (size_t i = 0; r >= 0 && i < subject.classes.count; i++)
		r = add_class(search, subject.classes.items[i].entry->parsed);
	for (size_t i = 0; r >= 0 && i < subject.parts.count; i++)
		r = add_requires(search, subject.parts.items[i]);
	if (r >= 0 && subject_file(&subject)->is_directory)
		r = add_jars_under(search, subject_file(&subject)->real);
	return r < 0 ? r : add_reached(search, &scope);
}

static int compare_modules(const void *a, const void *b)
{
	return strcmp(((const struct module_need *)a)->module,
		      ((const struct module_need *)b)->module);
}

int module_needs_add(struct module_needs *needs, const struct jdk_modules *jdk, struct span module,
		     bool is_indirect, const char *why)
{
	const char *name = name_in_image(jdk, module);
	struct module_need *need = name ? find_need(needs, name) : NULL;

	if (need)
		need->is_indirect &= is_indirect;
	if (need || !name)
		return 0;
	need = ARRAY_ADD(needs);
	if (!need)
		return -ENOMEM;
	*need = (struct module_need){ name, is_indirect, .why = strdup(why) };
	return need->why ? 0 : -ENOMEM;
}

int modules_find(const struct loader *loader, const struct strings *jars, bool services,
		 const struct class_reader *reader, struct module_needs *out)
{
	_cleanup_strings_ struct strings whole = { 0 };
	int r = strings_add_all(&whole, jars);

	for (size_t i = 0; r >= 0 && i < whole.count; i++)
		r = examine((struct module_search){ loader, loader->libraries, services, reader,
						    out, .jars = &whole },
			    whole.items[i]);
	return r < 0 ? r
		     : module_needs_add(out, loader->libraries->jdk, span_of(JAVA_BASE), false,
					"every program needs it");
}

struct completion {
	const struct context *ctx;
	const struct jdk_modules *jdk;
	const struct strings *excluded;
	struct module_needs *needs;
	struct module_set observable;
	struct module_set included;
};

static void completion_release(struct completion *completion)
{
	module_set_release(&completion->observable);
	module_set_release(&completion->included);
}

/* MODULE is observable unless it is excluded, or requires one that is. */
static int observe(struct completion *completion, struct java_module *module)
{
	const char *name = name_in_image(completion->jdk, module->info.name);
	const struct module_need *need = find_need(completion->needs, name);
	_cleanup_module_set_ struct module_set required = { 0 };

	if (module_set_add(&required, module) < 0 ||
	    resolve_closure(NULL, &completion->jdk->finder.found, BIND_NOTHING, &required) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < completion->excluded->count; i++) {
		const char *excluded = completion->excluded->items[i];

		if (!module_set_find(&required, span_of(excluded)))
			continue;
		if (!need || need->is_indirect || strings_contain(completion->excluded, name))
			return 0;
		return log_error(completion->ctx, -EINVAL,
				 "--exclude-modules %s: the program uses %s, which requires it",
				 excluded, name);
	}
	return module_set_add(&completion->observable, module) < 0 ||
			       (need && module_set_add(&completion->included, module) < 0)
		       ? -ENOMEM
		       : 0;
}

static void drop_unobservable(struct completion *completion)
{
	struct module_needs *needs = completion->needs;

	for (size_t i = needs->count; i > 0; i--) {
		if (module_set_find(&completion->observable, span_of(needs->items[i - 1].module)))
			continue;
		module_need_release(&needs->items[i - 1]);
		needs->items[i - 1] = needs->items[--needs->count];
	}
}

static int add_service(void *data, const struct java_module *module, const struct java_module *user,
		       struct span service)
{
	const struct completion *completion = data;
	_cleanup_free_ char *name = class_name_text(service);
	_cleanup_free_ char *why =
		name ? text_format("%s %.*s%s%s", *name ? "provides" : "is looked for beside",
				   MODULE_NAME(user), *name ? " with " : "", name)
		     : NULL;

	return why ? module_needs_add(completion->needs, completion->jdk, module->info.name, true,
				      why)
		   : -ENOMEM;
}

int modules_complete(const struct context *ctx, const struct jdk_modules *jdk, bool services,
		     const struct strings *lists, struct module_needs *needs)
{
	_cleanup_strings_ struct strings excluded = { 0 };
	_cleanup_(completion_release) struct completion completion = { ctx, jdk, &excluded,
								       .needs = needs };
	const struct module_set *system = &jdk->finder.found;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < lists->count; i++)
		r = strings_add_split(&excluded, lists->items[i], ',');
	for (size_t i = 0; r >= 0 && i < excluded.count; i++)
		if (streq(excluded.items[i], JAVA_BASE) ||
		    !name_in_image(jdk, span_of(excluded.items[i])))
			return log_error(
				ctx, -EINVAL,
				"--exclude-modules %s: not a module that this JDK can do without",
				excluded.items[i]);
	for (size_t i = 0; r >= 0 && i < system->count; i++)
		r = observe(&completion, system->items[i]);
	if (r < 0)
		return r;
	drop_unobservable(&completion);
	if (services)
		r = services_bind(&completion.observable, &completion.included, add_service,
				  &completion);
	ARRAY_SORT(needs, compare_modules);
	return r;
}

void module_needs_release(struct module_needs *needs)
{
	for (size_t i = 0; i < needs->count; i++)
		module_need_release(&needs->items[i]);
	free(needs->items);
}

#include "linkage/modules.h"

#include "base/text.h"
#include "format/module-info.h"
#include "java/services.h"

struct module_search {
	const struct loader *loader;
	struct libraries *libraries;
	bool services;
	struct module_needs *out;
	struct strings *jars; /* those that count whole */
	/* Where the search is. */
	struct scope *scope;
	const struct code_source *source;
	struct span class;
	const struct class_use *use; /* or NULL */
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

static int add_named(void *data, struct span name)
{
	struct module_search *search = data;
	const struct jdk_package *package = jdk_package_of(search->libraries->jdk, name);
	const struct need *need;

	if (!class_name_valid(name, '/'))
		return 0;
	if (package)
		return add_module(search, package->module, false, "uses", name, "");
	return search->libraries->path->count > 0 ? scope_find(search->scope, name, &need) : 0;
}

static int add_service(void *data, const char *name, const char *why)
{
	struct module_search *search = data;
	const struct jimage_module *module = jimage_module(&search->libraries->jdk->image, name);
	const struct class_use *use = search->use;

	if (!module)
		return 0;
	return use ? add_module(search, module->name, true, "uses", use->member.owner, why)
		   : add_module(search, module->name, true, "has", span_of("a string"), why);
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

static int stop_if_new(void *data, const char *name, const char *why)
{
	const struct module_search *search = data;
	const struct jimage_module *module = jimage_module(&search->libraries->jdk->image, name);

	(void)why;
	return module && !find_need(search->out, module->name) ? -EEXIST : 0;
}

/* Reading the code costs most, and the constant pool mostly shows that it would add nothing. */
static int stop_if_it_may_add(void *data, const struct member_ref *member)
{
	const struct module_search *search = data;

	return services_of_use(&(struct class_use){ .member = *member },
			       search->libraries->jdk->release, stop_if_new, data);
}

static int add_text(void *search, struct span text)
{
	return services_of_text(text, add_service, search) < 0 ? -ENOMEM
							       : add_if_class_name(search, text);
}

static int add_services(struct module_search *search, struct parsed_class *class)
{
	bool reads_code = class_data_members(&class->data, stop_if_it_may_add, search) < 0;
	int r = reads_code ? parsed_class_read_uses(class) : 0;

	if (r >= 0 && class->damage)
		return libraries_skip(search->libraries, -EBADMSG, class->source->path,
				      class->damage);
	for (size_t i = 0; r >= 0 && reads_code && i < class->uses.count; i++) {
		search->use = &class->uses.items[i];
		r = services_of_use(search->use, search->libraries->jdk->release, add_service,
				    search);
	}
	search->use = NULL;
	return r < 0 ? r : class_data_texts(&class->data, add_text, search);
}

static int add_class(struct module_search *search, struct parsed_class *class)
{
	struct cause cause;
	int r;

	if (!class || class->damage)
		return 0;
	search->source = class->source;
	search->class = class->body.name;
	r = class_data_refs(&class->data, NAME_GENERIC, add_named, search, &cause);
	return r < 0 || !search->services ? r : add_services(search, class);
}

static int add_requires(struct module_search *search, const struct code_source *source)
{
	const struct jimage *image = &search->libraries->jdk->image;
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
	FOR_EACH_CLAUSE (required, &info, CLAUSE_REQUIRES)
		for (size_t j = 0; r >= 0 && j < image->modules.count; j++)
			if (!(required->flags & REQUIRES_STATIC) &&
			    span_is(required->name, image->modules.items[j].name))
				r = add_module(search, image->modules.items[j].name, false,
					       "requires", required->name, "");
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
	return r < 0 ? r : add_reached(search, &scope);
}

static int compare_modules(const void *a, const void *b)
{
	return strcmp(((const struct module_need *)a)->module,
		      ((const struct module_need *)b)->module);
}

static int add_base(struct module_needs *needs)
{
	struct module_need *base;

	for (size_t i = 0; i < needs->count; i++)
		if (streq(needs->items[i].module, "java.base"))
			return 0;
	base = ARRAY_ADD(needs);
	if (!base)
		return -ENOMEM;
	*base = (struct module_need){ "java.base", .why = strdup("every program needs it") };
	return base->why ? 0 : -ENOMEM;
}

int modules_find(const struct loader *loader, const struct strings *jars, bool services,
		 struct module_needs *out)
{
	_cleanup_strings_ struct strings whole = { 0 };
	int r = strings_add_all(&whole, jars);

	for (size_t i = 0; r >= 0 && i < whole.count; i++)
		r = examine((struct module_search){ loader, loader->libraries, services, out,
						    .jars = &whole },
			    whole.items[i]);
	if (r < 0 || add_base(out) < 0)
		return r < 0 ? r : -ENOMEM;
	ARRAY_SORT(out, compare_modules);
	return 0;
}

void module_needs_release(struct module_needs *needs)
{
	for (size_t i = 0; i < needs->count; i++)
		module_need_release(&needs->items[i]);
	free(needs->items);
}

#include <ctype.h>

#include "base/text.h"
#include "java/package-guard.h"
#include "linkage/calls.h"
#include "linkage/checker.h"
#include "linkage/resolve.h"

/* *OUT is NULL if it does not load, which has then been reported. */
static int load(struct checker *checker, struct span name, const struct loaded_class **out)
{
	int r = hierarchy_load(&checker->hierarchy, name, out);
	const struct loaded_class *class = *out;

	if (r >= 0 && !class->failure.error)
		return 0;
	*out = NULL;
	return r < 0 ? r : checker_report(checker, &class->failure, 0);
}

static int load_signature(struct checker *checker, const struct loaded_class *class,
			  const struct class_member *method)
{
	const struct loaded_class *loaded;
	int r = 0;

	for (struct span rest = method->descriptor; r >= 0 && rest.size > 0;) {
		struct span name = type_take(&rest).name;

		if (name.size > 0)
			r = load(checker, name, &loaded);
	}
	/* These are constants of the class, which must be allowed to use them. */
	for (size_t i = 0; r >= 0 && i < method->exceptions.count; i++) {
		struct span name = class_list_at(&class->parsed->body, method->exceptions, i);
		struct failure failure = { 0 };

		r = resolve_use(&checker->hierarchy, class,
				&(struct class_use){ .member.owner = name }, &failure);
		if (r >= 0 && failure.error)
			r = checker_report(checker, &failure, 0);
	}
	return r;
}

static bool has_main(const struct loaded_class *class)
{
	const struct class_member *method =
		class_body_find(&class->parsed->body, span_of("main"), span_of(MAIN_DESCRIPTOR));

	return method && (method->flags & ACC_PUBLIC);
}

/*
 * The launcher asks for main() by reflection, which loads all that the public methods name, up to
 * the class that has it. One that is not public, or has no parameter, is looked for among all
 * methods.
 */
int check_launch(struct checker *checker, const struct loaded_class *class)
{
	bool is_named = span_equal(class->name, buffer_span(&checker->main_class));
	const struct loaded_class *holder = class;
	int r = 0;

	while (is_named && holder && !has_main(holder))
		holder = holder->super;
	if (holder && !has_main(holder))
		return 0;
	for (; r >= 0 && class && class->parsed->source;
	     class = class == holder ? NULL : class->super) {
		const struct class_body *body = &class->parsed->body;

		for (size_t i = 0; r >= 0 && i < body->members.count; i++) {
			const struct class_member *member = &body->members.items[i];

			if (is_method(member->descriptor) && !span_starts_with(member->name, "<") &&
			    (!holder || (member->flags & ACC_PUBLIC)))
				r = load_signature(checker, class, member);
		}
	}
	return r;
}

static int check_main_class(struct checker *checker)
{
	const struct loaded_class *class;
	struct failure failure;
	int r;

	checker->class = buffer_span(&checker->main_class);
	if (checker->class.size == 0)
		return 0;
	r = load(checker, checker->class, &class);
	if (class && !can_start(&checker->hierarchy, class, &failure))
		return checker_report(checker, &failure, 0);
	return class ? check_launch(checker, class) : r;
}

struct service {
	struct checker *checker;
	const struct loaded_class *type;
	bool in_module;
};

static const char *why_unfit(const struct service *service, const struct loaded_class *class)
{
	const struct class_body *body = &class->parsed->body;
	const struct class_member *constructor =
		class_body_find(body, span_of("<init>"), span_of("()V"));

	for (size_t i = 0; service->in_module && i < body->members.count; i++)
		if (span_is(body->members.items[i].name, "provider") &&
		    (body->members.items[i].flags & ACC_STATIC))
			return NULL;
	if (!is_subtype(class, service->type))
		return "is not of the service's type";
	if (!(body->flags & ACC_PUBLIC) || (body->flags & ACC_ABSTRACT) || !constructor ||
	    !(constructor->flags & ACC_PUBLIC))
		return "has no public constructor that ServiceLoader can call";
	return NULL;
}

/* Some libraries read these files by rules of their own, so it matters who asks for the service. */
static int report_unfit(const struct service *service, struct span name, const char *why,
			const struct code_source *provider)
{
	const struct member_ref load = service_call(service->type->name);
	const struct failure failure = {
		LINK_SERVICE, { .owner = name }, why, .provider = provider
	};
	struct open_call *call;
	int r;

	if (service->in_module)
		return checker_report(service->checker, &failure, 0);
	r = checker_report_if_called(service->checker, &failure, service->type->name, &call);
	return r < 0 ? r : calls_add(&call->keys, &load);
}

/* Nobody asks for a service whose own type is not there. */
static int check_provider(const struct service *service, struct span name)
{
	struct failure failure = { LINK_SERVICE, { .owner = name }, .why = "is not found" };
	const struct loaded_class *class;
	int r = hierarchy_load(&service->checker->hierarchy, name, &class);

	if (r < 0)
		return r;
	if (!class->failure.error) {
		failure.why = service->type->failure.error ? NULL : why_unfit(service, class);
		return failure.why ? report_unfit(service, name, failure.why, class->parsed->source)
				   : 0;
	}
	/* One of the subject's own is reported as a class. */
	if (class->parsed && class->parsed->source == service->checker->part)
		return 0;
	if (class->parsed)
		failure = class->failure;
	else if (class->failure.missing->is_undeclared)
		failure.missing = class->failure.missing;
	failure.is_optional = service->type->failure.error;
	return checker_report(service->checker, &failure, 0);
}

/* ServiceLoader lets keywords pass. */
static bool is_class_name(struct span text)
{
	for (size_t i = 0; i < text.size; i++)
		if (!isalnum(text.data[i]) && text.data[i] < 0x80 &&
		    (!text.data[i] || !strchr("._$", text.data[i])))
			return false;
	return utf8_valid(text);
}

static int check_provider_line(void *data, struct span line)
{
	const struct service *service = data;
	_cleanup_free_ char *name = class_name_internal(line);

	if (span_starts_with(line, "\xef\xbb\xbf"))
		return report_unfit(service, line, "starts with a byte order mark", NULL);
	if (!is_class_name(line))
		return report_unfit(service, line, "is not the name of a class", NULL);
	return name ? check_provider(service, span_of(name)) : -ENOMEM;
}

/* A finding has the service for its class. */
static int check_service_file(struct checker *checker, const struct class_entry *file)
{
	_cleanup_free_ char *name = class_name_internal(file->name);
	struct service service = { .checker = checker };
	struct cause cause = { "" };
	int r;

	if (!name || span_contains(file->name, '/'))
		return name ? 0 : -ENOMEM;
	checker->class = span_of(name);
	r = hierarchy_load(&checker->hierarchy, checker->class, &service.type);
	if (r >= 0)
		r = code_source_providers(checker->part, file, check_provider_line, &service,
					  &cause);
	checker->class = span_of("");
	return r < 0 && cause.text[0] ? libraries_skip(checker->hierarchy.scope->libraries, r,
						       checker->part->path, cause.text)
				      : r;
}

static int check_provides(struct checker *checker, const struct module_info *info)
{
	FOR_EACH_CLAUSE (provides, info, CLAUSE_PROVIDES) {
		struct service service = { checker, .in_module = true };
		int r = hierarchy_load(&checker->hierarchy, provides->name, &service.type);

		checker->class = provides->name;
		for (size_t i = 0; r >= 0 && i < provides->operands.count; i++)
			r = check_provider(&service, provides->operands.items[i]);
		if (r < 0)
			return r;
	}
	return 0;
}

/* Loads a class that really comes from SOURCE, and reports only what its package is to blame for.
 */
static int load_one_of(struct checker *checker, const struct code_source *source,
		       struct span package)
{
	const struct loaded_class *class = NULL;

	for (size_t i = 0; !class && i < source->classes.count; i++) {
		struct span name = source->classes.items[i].name;
		const struct need *need = NULL;
		int r = span_equal(class_package(name), package)
				? scope_find(checker->hierarchy.scope, name, &need)
				: 0;

		if (r >= 0 && need && need->source == source)
			r = hierarchy_load(&checker->hierarchy, name, &class);
		if (r < 0)
			return r;
	}
	if (class && source == checker->part)
		checker->class = class->name;
	return class && class->failure.error == LINK_SECURITY && checker->class.size > 0
		       ? checker_report(checker, &class->failure, 0)
		       : 0;
}

/* The two halves of a package may be used by other jars, and never by each other. */
static int check_split(struct checker *checker, struct span package)
{
	struct scope *scope = checker->hierarchy.scope;
	bool is_guarded = source_is_guarded(checker->part);
	_cleanup_code_sources_ struct code_sources sources = { 0 };
	int r = sight_package(
		scope, package,
		is_guarded && !loader_has(scope->loader, STAGE_BEST) ? DISTANCE_UNDECLARED : 0,
		&sources);

	checker->class = span_of("");
	for (size_t i = 0; r >= 0 && i < sources.count; i++) {
		if (sources.items[i] == checker->part ||
		    !(is_guarded || source_is_guarded(sources.items[i])))
			continue;
		r = load_one_of(checker, checker->part, package);
		if (r >= 0 && checker->class.size > 0)
			r = load_one_of(checker, sources.items[i], package);
	}
	return r;
}

/* A finding has the resource for its class. Classes are compared as they are loaded. */
static int check_signed_resource(void *data, const struct zip_entry *entry)
{
	struct checker *checker = data;
	const struct code_source *jar = checker->part;
	const struct failure failure = { LINK_SECURITY,
					 { .owner = entry->name },
					 "is a resource that was changed after it was signed",
					 .provider = jar };
	bool is_changed = false;

	if (!span_ends_with(entry->name, ".class") &&
	    code_source_is_tampered(jar, entry, &is_changed) < 0)
		return -ENOMEM;
	return is_changed
		       ? findings_add(checker->findings, VERDICT_BROKEN, jar, entry->name, &failure)
		       : 0;
}

static bool any_is_guarded(const struct code_sources *sources)
{
	for (size_t i = 0; i < sources->count; i++)
		if (source_is_guarded(sources->items[i]))
			return true;
	return false;
}

int check_jar_files(struct checker *checker)
{
	const struct scope *scope = checker->hierarchy.scope;
	const struct code_source *file = subject_file(scope->subject);
	const struct java_module *module = boot_layer_module(scope->loader->layer, file);
	bool may_split = source_is_guarded(file) || any_is_guarded(&scope->class_path) ||
			 any_is_guarded(&scope->loader->class_path);
	int r;

	checker->part = file;
	r = check_main_class(checker);
	if (r >= 0)
		r = check_start(checker);
	if (r >= 0 && file->signatures.entries.count > 0)
		r = code_source_walk(file, check_signed_resource, checker);
	for (size_t i = 0; r >= 0 && may_split && i < file->packages.capacity; i++)
		if (file->packages.slots[i].value)
			r = check_split(checker, file->packages.slots[i].key);
	if (r >= 0 && module && module->form != MODULE_AUTOMATIC)
		return check_provides(checker, &module->info);
	for (size_t i = 0; i < scope->subject->parts.count; i++) {
		checker->part = scope->subject->parts.items[i];
		for (size_t j = 0; r >= 0 && j < checker->part->services.count; j++)
			r = check_service_file(checker, &checker->part->services.items[j]);
	}
	return r;
}

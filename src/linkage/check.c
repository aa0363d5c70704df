#include "linkage/check.h"

#include "base/text.h"
#include "format/manifest.h"
#include "java/jar-path.h"
#include "linkage/natives.h"
#include "linkage/resolve.h"

struct checker {
	struct hierarchy hierarchy;
	struct findings *findings;
	struct buffer main_class;
	struct table calls; /* for a code source, the methods that its classes call */
	const struct subject_class *current;
};

/* The classes that some method is called on. */
struct call {
	ARRAY(struct span) owners;
};

static void drop_call(void *data)
{
	free(((struct call *)data)->owners.items);
	free(data);
}

static void drop_calls(void *data)
{
	table_destroy(data, drop_call);
	free(data);
}

static void checker_release(struct checker *checker)
{
	hierarchy_release(&checker->hierarchy);
	buffer_release(&checker->main_class);
	table_destroy(&checker->calls, drop_calls);
}

static struct span call_key(struct buffer *key, struct span name, struct span descriptor)
{
	buffer_truncate(key, 0);
	buffer_append(key, name);
	buffer_append(key, descriptor);
	return buffer_span(key);
}

static int add_calls(struct table *calls, const struct classfile *class)
{
	_cleanup_buffer_ struct buffer key = { 0 };

	for (uint16_t i = 1; i < class->pool_count; i++) {
		uint8_t tag = classfile_tag(class, i);
		struct member_ref method;
		struct span *added;
		struct call *call;

		if (tag != POOL_METHOD && tag != POOL_INTERFACE_METHOD)
			continue;
		method = classfile_member(class, i);
		call = table_intern(calls, call_key(&key, method.name, method.descriptor),
				    sizeof(*call));
		added = call && !key.failed ? ARRAY_ADD(&call->owners) : NULL;
		if (!added)
			return -ENOMEM;
		*added = method.owner;
	}
	return 0;
}

static int calls_of(struct checker *checker, const struct code_source *source, struct table **out)
{
	bool is_known = table_get(&checker->calls, span_of(source->path));
	int r = 0;

	*out = table_intern(&checker->calls, span_of(source->path), sizeof(**out));
	if (!*out)
		return -ENOMEM;
	for (size_t i = 0; !is_known && r >= 0 && i < source->classes.count; i++) {
		struct parsed_class *class;

		r = libraries_class(checker->hierarchy.scope->libraries, source,
				    source->classes.items[i].name, &class);
		if (r >= 0 && !class->damage)
			r = add_calls(*out, &class->file);
	}
	return r;
}

/* Sets *CALLED if SOURCE calls METHOD on CLASS or on one of its parents. */
static int find_call(struct checker *checker, const struct code_source *source,
		     const struct loaded_class *class, const struct class_member *method,
		     bool *called)
{
	_cleanup_buffer_ struct buffer key = { 0 };
	const struct call *call;
	struct table *calls;
	int r;

	if (!source || *called)
		return 0;
	r = calls_of(checker, source, &calls);
	if (r < 0)
		return r;
	call = table_get(calls, call_key(&key, method->name, method->descriptor));
	for (size_t i = 0; call && !*called && i < call->owners.count; i++) {
		const struct loaded_class *owner =
			table_get(&checker->hierarchy.classes, call->owners.items[i]);

		*called = owner && is_subtype(class, owner);
	}
	return buffer_status(&key);
}

static int is_main_class(const struct checker *checker, bool *answer)
{
	_cleanup_free_ char *name = class_name_text(checker->current->entry->name);

	*answer = name && span_is(span_trim(buffer_span(&checker->main_class)), name);
	return name ? 0 : -ENOMEM;
}

/* Whether a multi-release jar has replaced its outer class, and left it behind. */
static bool is_left_behind(const struct subject_class *class)
{
	struct span rest = class->entry->name;
	const struct class_entry *outer = code_source_find(class->part, span_split(&rest, '$'));

	return outer && span_starts_with(outer->stored.name, JAR_VERSIONS) &&
	       !span_starts_with(class->entry->stored.name, JAR_VERSIONS);
}

/* A library that is not there at all may be optional, unless the program cannot start without. */
static int report(struct checker *checker, const struct failure *failure, uint16_t caught)
{
	bool is_certain = true;
	int r = 0;

	if ((caught & 1U << failure->error) || is_left_behind(checker->current))
		return findings_add(checker->findings, VERDICT_POSSIBLE, checker->current, failure,
				    NULL);
	if (failure->error == LINK_NO_CLASS && !failure->provider)
		r = scope_has_package(checker->hierarchy.scope, failure->target.owner, &is_certain);
	if (r >= 0 && !is_certain)
		r = is_main_class(checker, &is_certain);
	return r < 0 ? r
		     : findings_add(checker->findings, is_certain ? VERDICT_BROKEN : VERDICT_ABSENT,
				    checker->current, failure, NULL);
}

/* It is certain only if the subject, or the jar that declares the method, makes the call. */
static int report_unrunnable(struct checker *checker, const struct loaded_class *class,
			     struct declaration method, enum link_error error)
{
	const struct code_source *provider = method.class->parsed->source;
	const struct failure failure = {
		error,
		{ method.class->name, method.member->name, method.member->descriptor },
		error == LINK_ABSTRACT_METHOD  ? "is not implemented"
		: error == LINK_ILLEGAL_ACCESS ? "is implemented by a method that is not public"
					       : "has several defaults",
		provider,
	};
	bool called = false;
	int r = find_call(checker, checker->current->part, class, method.member, &called);

	if (r < 0)
		return r;
	r = find_call(checker, provider, class, method.member, &called);
	return r < 0 ? r
		     : findings_add(checker->findings, called ? VERDICT_BROKEN : VERDICT_POSSIBLE,
				    checker->current, &failure, NULL);
}

/* Whether a lambda, which extends Object, has METHOD by itself. */
static bool lambda_has(const struct loaded_class *interface, const struct member_ref *lambda,
		       const struct class_member *method)
{
	const struct class_member *inherited =
		class_body_find(&interface->super->parsed->body, method->name, method->descriptor);

	return (inherited && (inherited->flags & ACC_PUBLIC)) ||
	       (span_equal(method->name, lambda->name) &&
		span_equal(method->descriptor, lambda->descriptor));
}

/* CLASS is one that has instances, or the interface of LAMBDA. */
static int check_methods_of(struct checker *checker, const struct loaded_class *class,
			    const struct loaded_class *parent, const struct member_ref *lambda)
{
	const struct class_body *body = &parent->parsed->body;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < body->members.count; i++) {
		const struct declaration method = { parent, &body->members.items[i] };
		enum link_error error;

		if ((!(body->flags & ACC_INTERFACE) && !(method.member->flags & ACC_ABSTRACT)) ||
		    (lambda && lambda_has(class, lambda, method.member)))
			continue;
		error = select_method(class, method);
		if (error)
			r = report_unrunnable(checker, class, method, error);
	}
	return r;
}

static int check_inherited(struct checker *checker, const struct loaded_class *class,
			   const struct member_ref *lambda)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < class->interfaces.count; i++)
		r = check_methods_of(checker, class, class->interfaces.items[i], lambda);
	for (const struct loaded_class *above = class; r >= 0 && above; above = above->super)
		if (class_flags(above) & ACC_ABSTRACT)
			r = check_methods_of(checker, class, above, lambda);
	return r;
}

static int check_use(struct checker *checker, const struct loaded_class *class,
		     const struct class_use *use)
{
	struct failure failure = { 0 };
	int r = resolve_use(&checker->hierarchy, class, use, &failure);

	if (r < 0 || failure.error)
		return r < 0 ? r : report(checker, &failure, use->caught);
	if (use->kind != USE_LAMBDA)
		return 0;
	return check_inherited(checker, table_get(&checker->hierarchy.classes, use->member.owner),
			       &use->member);
}

static int check_natives(struct checker *checker, const struct class_body *body)
{
	_cleanup_native_binding_ struct native_binding binding = { 0 };
	int r = native_bind(checker->hierarchy.scope, body, &binding);
	bool has_library = binding.best || binding.unbound.count < binding.method_count;

	for (size_t i = 0; r >= 0 && i < binding.unbound.count; i++) {
		const struct class_member *method = &binding.unbound.items[i];
		const struct failure failure = {
			LINK_NO_NATIVE,
			{ body->name, method->name, method->descriptor },
			.why = binding.may_register
				       ? "has no symbol, unless its library registers one"
			       : has_library ? "has no symbol"
					     : "is in no library",
		};

		r = findings_add(
			checker->findings,
			has_library && !binding.may_register ? VERDICT_BROKEN : VERDICT_ABSENT,
			checker->current, &failure, binding.best ? binding.best->path : NULL);
	}
	return r;
}

static int check_class(struct checker *checker, const struct class_entry *entry)
{
	const struct parsed_class *parsed = entry->parsed;
	const struct loaded_class *class;
	int r;

	/* A class file at another path than its name is only a resource. */
	if (!parsed->damage && !span_equal(parsed->body.name, entry->name))
		return 0;
	r = hierarchy_load(&checker->hierarchy, entry->name, &class);
	if (r < 0 || class->parsed != parsed)
		return r;
	if (class->failure.error)
		return report(checker, &class->failure, 0);
	for (size_t i = 0; r >= 0 && i < parsed->uses.count; i++)
		r = check_use(checker, class, &parsed->uses.items[i]);
	if (r >= 0 && !(class_flags(class) & (ACC_ABSTRACT | ACC_INTERFACE)))
		r = check_inherited(checker, class, NULL);
	return r < 0 ? r : check_natives(checker, &parsed->body);
}

int check_subject(struct scope *scope, const struct class_set *only, struct findings *findings)
{
	_cleanup_(checker_release) struct checker checker = { { .scope = scope },
							      .findings = findings };
	const struct subject *subject = scope->subject;
	int r;

	manifest_attribute(buffer_span(&subject_file(subject)->manifest), "Main-Class",
			   &checker.main_class);
	r = buffer_status(&checker.main_class);
	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++) {
		struct parsed_class *parsed = subject->classes.items[i].entry->parsed;

		checker.current = &subject->classes.items[i];
		if (only && !parsed->damage && !class_set_is_named_by(only, &parsed->file))
			continue;
		r = parsed_class_read_uses(parsed) < 0
			    ? -ENOMEM
			    : check_class(&checker, checker.current->entry);
	}
	if (r == -E2BIG)
		r = libraries_skip(scope->libraries, r, subject_file(subject)->path,
				   "a class is over the limit of 1,000 parents");
	if (r >= 0)
		findings_settle(findings);
	return r;
}

#include "linkage/calls.h"
#include "linkage/checker.h"

static int add_key(struct open_call *call, const struct loaded_class *owner,
		   const struct class_member *method)
{
	return calls_add(&call->keys,
			 &(struct member_ref){ owner->name, method->name, method->descriptor });
}

static int report_unrunnable(struct checker *checker, const struct loaded_class *class,
			     struct declaration method, enum link_error error)
{
	bool is_own =
		span_equal(class->name, checker->class) || (class_flags(class) & ACC_INTERFACE);
	const struct failure failure = {
		error,
		{ is_own ? method.class->name : class->name, method.member->name,
		  method.member->descriptor },
		error == LINK_ABSTRACT_METHOD  ? "is not implemented"
		: error == LINK_ILLEGAL_ACCESS ? "is implemented by a method that is not public"
					       : "has several defaults",
		.provider = (is_own ? method.class : class)->parsed->source,
	};
	struct open_call *call;
	int r = checker_report_if_called(checker, &failure, method.class->name, &call);

	if (r >= 0)
		call->only_own = !is_own;
	for (size_t i = 0; r >= 0 && i < class->interfaces.count; i++)
		r = add_key(call, class->interfaces.items[i], method.member);
	for (; r >= 0 && class; class = class->super)
		r = add_key(call, class, method.member);
	return r;
}

/* Of the interfaces that one jar, or the JDK, declares a method in, the first stands for all. */
static bool is_declared_earlier(const struct loaded_class *class, struct declaration method)
{
	for (size_t i = 0;
	     i < class->interfaces.count && class->interfaces.items[i] != method.class; i++) {
		const struct parsed_class *other = class->interfaces.items[i]->parsed;
		const struct class_member *same = class_body_match(&other->body, method.member);

		if (same && same->is_virtual && other->source == method.class->parsed->source &&
		    (class_flags(method.class) & ACC_INTERFACE))
			return true;
	}
	return false;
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
		if (error && !is_declared_earlier(class, method))
			r = report_unrunnable(checker, class, method, error);
	}
	return r;
}

int check_inherited(struct checker *checker, const struct loaded_class *class,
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

int check_instantiated(struct checker *checker, const struct loaded_class *class)
{
	const struct code_source *source = class->parsed->source;

	if (!source || code_sources_contain(&checker->hierarchy.scope->subject->parts, source) ||
	    table_get(&checker->instantiated, class->name))
		return 0;
	return table_put(&checker->instantiated, class->name, checker) < 0
		       ? -ENOMEM
		       : check_inherited(checker, class, NULL);
}

int check_note_seen(struct checker *checker)
{
	const struct scope *scope = checker->hierarchy.scope;
	const struct code_sources *lists[] = { &scope->class_path, &scope->used };

	for (size_t i = 0; i < checker->findings->count; i++) {
		struct open_call *call = checker->findings->items[i].call;

		for (size_t j = 0; call && !call->only_own && j < ARRAY_SIZE(lists); j++)
			for (size_t k = 0; k < lists[j]->count; k++)
				if (code_sources_add(&call->seen, lists[j]->items[k]) < 0)
					return -ENOMEM;
	}
	return 0;
}

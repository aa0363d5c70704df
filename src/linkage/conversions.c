#include "linkage/attempt.h"

static bool is_interface(const struct loaded_class *class)
{
	return class_flags(class) & ACC_INTERFACE;
}

/* A search for a class that is of two types. */
struct common_subtype {
	const struct loaded_class *types[2];
	bool is_found;
};

static int search_jar(struct hierarchy *hierarchy, const struct code_source *jar,
		      struct span prefix, struct common_subtype *search)
{
	for (size_t i = 0; jar && !search->is_found && i < jar->classes.count; i++) {
		const struct loaded_class *class = NULL;
		int r = span_has_prefix(jar->classes.items[i].name, prefix)
				? hierarchy_load(hierarchy, jar->classes.items[i].name, &class)
				: 0;

		if (r < 0)
			return r;
		search->is_found = class && !class->failure.error &&
				   is_subtype(class, search->types[0]) &&
				   is_subtype(class, search->types[1]);
	}
	return 0;
}

/*
 * Whether the user's jar, or that of either type, has a class that is of both. Most are near one of
 * the three, so their packages come first.
 */
static int find_both(const struct attempt *attempt, const struct loaded_class *one,
		     const struct loaded_class *other, bool *answer)
{
	const struct loaded_class *places[] = { other, one, attempt->from };
	struct common_subtype search = { .types = { one, other } };
	int r = 0;

	for (int is_wide = 0; !(class_flags(one) & ACC_FINAL) && is_wide <= 1; is_wide++)
		for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(places); i++)
			r = search_jar(attempt->hierarchy, places[i]->parsed->source,
				       is_wide ? span_of("") : class_package(places[i]->name),
				       &search);
	*answer = search.is_found;
	return r;
}

/* The user's own classes were compiled with it, and so was their list of interfaces. */
static bool is_library_type(const struct attempt *attempt, const struct loaded_class *class)
{
	const struct code_source *own = attempt->from->parsed->source;

	for (size_t i = 0; i < class->interfaces.count; i++)
		if (class->interfaces.items[i]->parsed->source &&
		    class->interfaces.items[i]->parsed->source != own)
			return true;
	while (class->super && class->parsed->source == own)
		class = class->super;
	return class->parsed->source;
}

static bool declares_method(const struct class_body *body)
{
	for (size_t i = 0; i < body->members.count; i++)
		if (body->members.items[i].is_virtual)
			return true;
	return false;
}

static bool has_methods(const struct loaded_class *interface)
{
	for (size_t i = 0; i < interface->interfaces.count; i++)
		if (declares_method(&interface->interfaces.items[i]->parsed->body))
			return true;
	return declares_method(&interface->parsed->body);
}

/*
 * The verifier lets anything pass for an interface, and the first call on it fails. A compiler
 * passes another type only for a value that is of both, as one of Enum & Runnable is.
 */
static int check_interface(const struct attempt *attempt, const struct loaded_class *to)
{
	const struct loaded_class *from;
	bool has_both;
	int r;

	if (span_is(attempt->use->other, OBJECT_CLASS))
		return 0;
	r = hierarchy_load(attempt->hierarchy, attempt->use->other, &from);
	if (r < 0 || from->failure.error || is_subtype(from, to) ||
	    !is_library_type(attempt, from) || !has_methods(to))
		return r;
	r = find_both(attempt, from, to, &has_both);
	return r < 0 || has_both ? r : fail_parent(attempt, LINK_INCOMPATIBLE, from);
}

int check_assignment(const struct attempt *attempt)
{
	const struct loaded_class *to, *from;
	int r = attempt_load(attempt, attempt->use->member.owner, &to);

	if (!to || is_interface(to))
		return to ? check_interface(attempt, to) : r;
	r = attempt_load(attempt, attempt->use->other, &from);
	if (!from || is_subclass(from, to))
		return r;
	return fail_parent(attempt, LINK_VERIFY, from);
}

/* The factory of a method reference checks interfaces too. */
int check_conversion(const struct attempt *attempt)
{
	const struct loaded_class *to, *from;
	int r = attempt_load(attempt, attempt->use->member.owner, &to);

	if (!to)
		return r;
	r = attempt_load(attempt, attempt->use->other, &from);
	if (!from || is_subtype(from, to))
		return r;
	return fail_parent(attempt, LINK_BOOTSTRAP, from);
}

static int stop_at_metadata(void *data, struct span name)
{
	(void)data;
	return span_is(name, "kotlin/Metadata") ? -EEXIST : 0;
}

static bool is_kotlin(const struct loaded_class *class)
{
	struct cause cause;

	return class_data_refs(&class->parsed->data, NAME_DESCRIBED, stop_at_metadata, NULL,
			       &cause) == -EEXIST;
}

/*
 * No object is of two classes of which neither extends the other. Compilers leave such casts in
 * dead code, so only a library's class is sure to have changed. In Java a cast to an interface is
 * the author's own, who may know of a subclass, and it is a fault only if an upgrade has taken the
 * interface away. Kotlin casts wherever it passes an object as one of its interfaces.
 */
int check_cast(const struct attempt *attempt)
{
	const struct scope *scope = attempt->hierarchy->scope;
	const struct code_source *own = attempt->from->parsed->source;
	const struct loaded_class *to, *from;
	int r = hierarchy_load(attempt->hierarchy, attempt->use->member.owner, &to);
	bool is_doubtful = true;

	if (r < 0 || to->failure.error)
		return r;
	r = hierarchy_load(attempt->hierarchy, attempt->use->other, &from);
	if (r < 0 || from->failure.error || is_subtype(from, to) || is_subtype(to, from))
		return r;
	if (!is_interface(to) && !is_interface(from)) {
		is_doubtful = !from->parsed->source || from->parsed->source == own;
	} else {
		if (is_interface(to) && is_library_type(attempt, from) && is_kotlin(attempt->from))
			r = find_both(attempt, from, to, &is_doubtful);
		if (r < 0 || (is_doubtful &&
			      (!scope->replacements || replacement_of(scope->replacements, own))))
			return r;
	}
	fail_parent(attempt, LINK_CAST, from);
	attempt->failure->is_optional = is_doubtful;
	return 0;
}

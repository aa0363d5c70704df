#include "linkage/hierarchy.h"

#include "base/text.h"
#include "java/main-jar.h"
#include "java/package-guard.h"
#include "java/release.h"
#include "linkage/module-access.h"

enum {
	MAX_PARENTS = 1000
};

static void drop_class(void *data)
{
	free(((struct loaded_class *)data)->interfaces.items);
	free(data);
}

int hierarchy_open(struct hierarchy *hierarchy, struct scope *scope)
{
	const struct code_source *main_jar = scope->loader->main_jar;

	hierarchy->scope = scope;
	if (main_jar && main_jar_options(buffer_span(&main_jar->manifest), &hierarchy->grants) < 0)
		return -ENOMEM;
	return main_jar_options(buffer_span(&subject_file(scope->subject)->manifest),
				&hierarchy->grants);
}

void hierarchy_release(struct hierarchy *hierarchy)
{
	table_destroy(&hierarchy->classes, drop_class);
	strings_release(&hierarchy->grants);
	table_release(&hierarchy->packages);
}

bool is_subclass(const struct loaded_class *class, const struct loaded_class *parent)
{
	while (class && class != parent)
		class = class->super;
	return class;
}

bool is_subtype(const struct loaded_class *class, const struct loaded_class *parent)
{
	for (size_t i = 0; i < class->interfaces.count; i++)
		if (class->interfaces.items[i] == parent)
			return true;
	return is_subclass(class, parent);
}

/* A package is in one module, or on the class path, so the loader need not be compared. */
bool same_package(const struct loaded_class *a, const struct loaded_class *b)
{
	return span_equal(class_package(a->name), class_package(b->name));
}

const char *hierarchy_hides(const struct hierarchy *hierarchy, const struct loaded_class *from,
			    const struct loaded_class *class)
{
	if (!from->parsed->source)
		return NULL;
	if (!(class_flags(class) & ACC_PUBLIC) && !same_package(from, class))
		return "is not public";
	if (from->module == class->module || (!from->module && class->is_exported))
		return NULL;
	return module_hides(hierarchy->scope->loader->layer, &hierarchy->grants, from->module,
			    class->module, class_package(class->name));
}

static int fail(struct loaded_class *class, enum link_error error,
		const struct loaded_class *target, const char *why)
{
	class->failure =
		(struct failure){ error,
				  { .owner = target->name },
				  why,
				  .provider = target->parsed ? target->parsed->source : NULL };
	return 0;
}

static enum link_error final_error(const struct hierarchy *hierarchy)
{
	return release_has(hierarchy->scope->libraries->jdk->release, FINAL_IS_INCOMPATIBLE)
		       ? LINK_INCOMPATIBLE
		       : LINK_VERIFY;
}

static int list_interface(struct loaded_class *class, struct loaded_class *interface)
{
	struct loaded_class **added;

	if (interface->listed_by == class)
		return 0;
	interface->listed_by = class;
	added = ARRAY_ADD(&class->interfaces);
	if (!added)
		return -ENOMEM;
	*added = interface;
	return class->interfaces.count > MAX_PARENTS ? -E2BIG : 0;
}

static int load(struct hierarchy *hierarchy, struct span name, struct loaded_class **out);

/* Loads a parent of CLASS, and leaves any failure in CLASS. */
static int check_parent(struct hierarchy *hierarchy, struct loaded_class *class, struct span name,
			bool is_interface)
{
	struct loaded_class *parent;
	const char *hidden;
	int r = load(hierarchy, name, &parent);

	if (r < 0)
		return r;
	if (!parent->is_loaded)
		return fail(class, LINK_CIRCULARITY, parent, "is its own parent");
	class->failure = parent->failure;
	if (parent->failure.error)
		return 0;
	if (is_interface != ((class_flags(parent) & ACC_INTERFACE) != 0))
		return fail(class, LINK_INCOMPATIBLE, parent,
			    is_interface ? "is not an interface" : "is an interface");
	if (class_flags(parent) & ACC_FINAL)
		return fail(class, final_error(hierarchy), parent, "is final");
	if (parent->parsed->body.is_sealed &&
	    !class_list_has(&parent->parsed->body, parent->parsed->body.permitted, class->name))
		return fail(class, LINK_INCOMPATIBLE, parent, "is sealed");
	hidden = hierarchy_hides(hierarchy, class, parent);
	return hidden ? fail(class, LINK_ILLEGAL_ACCESS, parent, hidden) : 0;
}

static int adopt_parent(struct hierarchy *hierarchy, struct loaded_class *class, struct span name,
			bool is_interface)
{
	struct loaded_class *parent = table_get(&hierarchy->classes, name);
	int r = is_interface ? list_interface(class, parent) : 0;
	size_t depth = 0;

	if (!is_interface)
		class->super = parent;
	for (size_t i = 0; r >= 0 && i < parent->interfaces.count; i++)
		r = list_interface(class, parent->interfaces.items[i]);
	for (const struct loaded_class *above = parent; above; above = above->super)
		depth++;
	return depth > MAX_PARENTS ? -E2BIG : r;
}

static int each_parent(struct hierarchy *hierarchy, struct loaded_class *class,
		       int (*visit)(struct hierarchy *, struct loaded_class *, struct span, bool))
{
	const struct parsed_class *parsed = class->parsed;
	int r = 0;

	for (size_t i = 0; r >= 0 && !class->failure.error && i < parsed->body.interfaces.count;
	     i++)
		r = visit(hierarchy, class,
			  class_list_at(&parsed->body, parsed->body.interfaces, i), true);
	if (r < 0 || class->failure.error || span_is(class->name, OBJECT_CLASS))
		return r;
	return visit(hierarchy, class, parsed->body.super, false);
}

static struct declaration declared_in(const struct loaded_class *class,
				      const struct class_member *key)
{
	const struct class_member *member = class_body_match(&class->parsed->body, key);

	return (struct declaration){ member ? class : NULL, member };
}

static bool can_override(const struct loaded_class *class, struct declaration method)
{
	return (method.member->flags & (ACC_PUBLIC | ACC_PROTECTED)) ||
	       same_package(class, method.class);
}

static void check_overrides(const struct hierarchy *hierarchy, struct loaded_class *class)
{
	const struct class_body *body = &class->parsed->body;

	for (size_t i = 0; i < body->members.count; i++) {
		const struct class_member *own = &body->members.items[i];

		if (!own->is_virtual)
			continue;
		for (const struct loaded_class *above = class->super; above; above = above->super) {
			struct declaration other = above->parsed->body.has_final_method
							   ? declared_in(above, own)
							   : (struct declaration){ 0 };

			if (!other.member || !(other.member->flags & ACC_FINAL) ||
			    !other.member->is_virtual || !can_override(class, other))
				continue;
			fail(class, final_error(hierarchy), above, "is final");
			class->failure.target.name = own->name;
			class->failure.target.descriptor = own->descriptor;
			return;
		}
	}
}

static int check_package(struct hierarchy *hierarchy, struct loaded_class *class)
{
	const struct code_source *source = class->parsed->source;
	struct span package = class_package(class->name);
	const struct parsed_class *first;
	struct package_refusal refusal;

	if (class->module)
		return 0;
	first = table_get(&hierarchy->packages, package);
	if (package_guard_check(first ? first : class->parsed, class->parsed, &refusal) < 0)
		return -ENOMEM;
	if (!refusal.why)
		return first ? 0 : table_put(&hierarchy->packages, package, (void *)class->parsed);
	class->failure = (struct failure){
		LINK_SECURITY, { .owner = package }, refusal.why, .provider = source
	};
	if (hierarchy->scope->subject && source == subject_file(hierarchy->scope->subject))
		class->failure.provider = refusal.other;
	return 0;
}

static int check_signatures(struct loaded_class *class)
{
	const struct parsed_class *parsed = class->parsed;
	bool is_changed = false;

	if (parsed->source->signatures.are_stale)
		return fail(
			class, LINK_SECURITY, class,
			"is in a jar whose manifest or signature file was changed after it was signed");
	if (code_source_is_tampered(parsed->source, parsed->stored, &is_changed) < 0)
		return -ENOMEM;
	return is_changed ? fail(class, LINK_SECURITY, class, "was changed after it was signed")
			  : 0;
}

static int define(struct hierarchy *hierarchy, struct loaded_class *class)
{
	const struct parsed_class *parsed = class->parsed;
	unsigned release = hierarchy->scope->libraries->jdk->release;
	int r = parsed->source ? check_signatures(class) : 0;

	if (r < 0 || class->failure.error)
		return r;
	if (parsed->body.release > release)
		return fail(class, LINK_VERSION, class, "is compiled for a newer Java");
	if (parsed->damage)
		return fail(class, LINK_FORMAT, class, "is damaged");
	if (parsed->source && parsed->body.is_preview && parsed->body.release != release)
		return fail(class, LINK_VERSION, class, "uses the previews of an older Java");
	if (!span_equal(parsed->body.name, class->name))
		return fail(class, LINK_NO_CLASS, class, "is in a file that holds another class");
	r = check_package(hierarchy, class);
	if (r < 0 || class->failure.error)
		return r;
	/* Loading one parent marks interfaces too, so none is listed until all have loaded. */
	r = each_parent(hierarchy, class, check_parent);
	if (r < 0)
		return r;
	r = each_parent(hierarchy, class, adopt_parent);
	if (r >= 0 && !class->failure.error && parsed->source)
		check_overrides(hierarchy, class);
	return r;
}

static int fail_to_find(const struct hierarchy *hierarchy, struct loaded_class *class,
			const struct need *need)
{
	bool is_unresolved = !need->module && !need->source &&
			     jdk_package_of(hierarchy->scope->libraries->jdk, need->name);

	fail(class, LINK_NO_CLASS, class,
	     is_unresolved ? "is in a module that is not resolved" : "is not found");
	class->failure.missing = need;
	return 0;
}

static int load(struct hierarchy *hierarchy, struct span name, struct loaded_class **out)
{
	struct libraries *libraries = hierarchy->scope->libraries;
	struct parsed_class *parsed = NULL;
	const struct need *need;
	int r;

	*out = table_get(&hierarchy->classes, name);
	if (*out)
		return 0;
	r = scope_find(hierarchy->scope, name, &need);
	if (r >= 0 && !need_is_missing(need) && !need->is_undeclared)
		r = libraries_class(libraries, need->source, name, &parsed);
	if (r < 0)
		return r;
	*out = table_intern(&hierarchy->classes, name, sizeof(**out));
	if (!*out)
		return -ENOMEM;
	**out = (struct loaded_class){
		need->name, parsed, need->module,
		.is_exported = need->in_jdk && jdk_package_of(libraries->jdk, name)->exported
	};
	r = ++hierarchy->depth > MAX_PARENTS ? -E2BIG
	    : parsed                         ? define(hierarchy, *out)
					     : fail_to_find(hierarchy, *out, need);
	hierarchy->depth--;
	(*out)->is_loaded = true;
	return r;
}

int hierarchy_load(struct hierarchy *hierarchy, struct span name, const struct loaded_class **out)
{
	struct loaded_class *class = NULL;
	int r = load(hierarchy, name, &class);

	*out = class;
	return r;
}

/* MethodHandle.invoke() and its like take any descriptor. */
static struct declaration find_polymorphic(const struct loaded_class *class, struct span name)
{
	const struct class_body *body = &class->parsed->body;

	if (!span_is(class->name, "java/lang/invoke/MethodHandle") &&
	    !span_is(class->name, "java/lang/invoke/VarHandle"))
		return (struct declaration){ 0 };
	for (size_t i = 0; i < body->members.count; i++) {
		const struct class_member *member = &body->members.items[i];

		if ((member->flags & ACC_NATIVE) && (member->flags & ACC_VARARGS) &&
		    span_equal(member->name, name))
			return (struct declaration){ class, member };
	}
	return (struct declaration){ 0 };
}

static struct declaration resolve_field(const struct loaded_class *class,
					const struct class_member *field)
{
	struct declaration found = { 0 };

	for (; class && !found.member; class = class->super) {
		found = declared_in(class, field);
		for (size_t i = 0; !found.member && i < class->interfaces.count; i++) {
			found = declared_in(class->interfaces.items[i], field);
			if (found.member && class->super && is_subtype(class->super, found.class))
				found = (struct declaration){ 0 };
		}
	}
	return found;
}

static struct declaration virtual_in(const struct loaded_class *class,
				     const struct class_member *key)
{
	struct declaration found = declared_in(class, key);

	return found.member && found.member->is_virtual ? found : (struct declaration){ 0 };
}

struct declaration resolve_member(const struct loaded_class *class, const struct member_ref *member)
{
	const struct class_member key = class_member_key(member->name, member->descriptor);
	bool is_interface = class_flags(class) & ACC_INTERFACE;
	struct declaration found;

	if (!is_method(member->descriptor))
		return resolve_field(class, &key);
	found = declared_in(class, &key);
	if (!found.member)
		found = find_polymorphic(class, member->name);
	if (span_is(member->name, "<init>"))
		return found;
	for (const struct loaded_class *above = class->super; above && !found.member;
	     above = above->super) {
		found = declared_in(above, &key);
		if (found.member && is_interface &&
		    (found.member->flags & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC)
			found = (struct declaration){ 0 };
	}
	for (size_t i = 0; !found.member && i < class->interfaces.count; i++)
		found = virtual_in(class->interfaces.items[i], &key);
	return found;
}

/* Whether another of CLASS's interfaces extends the one of METHOD, and declares it again. */
static bool is_superseded(const struct loaded_class *class, struct declaration method)
{
	for (size_t i = 0; i < class->interfaces.count; i++) {
		const struct loaded_class *other = class->interfaces.items[i];

		if (other != method.class && virtual_in(other, method.member).member &&
		    is_subtype(other, method.class))
			return true;
	}
	return false;
}

enum link_error select_method(const struct loaded_class *class, struct declaration method)
{
	bool of_interface = class_flags(method.class) & ACC_INTERFACE;
	struct declaration found;
	size_t count = class->interfaces.count, defaults = 0;

	if (!method.member->is_virtual)
		return LINK_OK;
	for (const struct loaded_class *above = class; above; above = above->super) {
		found = virtual_in(above, method.member);
		if (!found.member || !can_override(above, method))
			continue;
		if (of_interface && !(found.member->flags & ACC_PUBLIC))
			return LINK_ILLEGAL_ACCESS;
		return found.member->flags & ACC_ABSTRACT ? LINK_ABSTRACT_METHOD : LINK_OK;
	}
	for (size_t i = 0; i < count; i++) {
		found = virtual_in(class->interfaces.items[i], method.member);
		defaults += found.member && !(found.member->flags & ACC_ABSTRACT) &&
			    !is_superseded(class, found);
	}
	return defaults == 1 ? LINK_OK : defaults == 0 ? LINK_ABSTRACT_METHOD : LINK_INCOMPATIBLE;
}

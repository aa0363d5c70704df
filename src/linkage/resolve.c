#include "linkage/resolve.h"

#include "java/jdk-history.h"
#include "java/release.h"
#include "java/verifier.h"

/* One use, as it is being resolved. */
struct attempt {
	struct hierarchy *hierarchy;
	const struct loaded_class *from;
	const struct class_use *use;
	struct failure *failure;
};

static int fail_class(const struct attempt *attempt, enum link_error error,
		      const struct loaded_class *class, const char *why)
{
	*attempt->failure = (struct failure){
		error, { .owner = class->name }, why, .provider = class->parsed->source
	};
	return 0;
}

static int fail_member(const struct attempt *attempt, enum link_error error,
		       const struct loaded_class *class, const char *why)
{
	*attempt->failure = (struct failure){ error, attempt->use->member, why,
					      .provider = class->parsed->source };
	return 0;
}

/* *OUT is NULL if it does not load, and the attempt has then failed. */
static int load(const struct attempt *attempt, struct span name, const struct loaded_class **out)
{
	int r = hierarchy_load(attempt->hierarchy, name, out);

	if (r >= 0 && (*out)->failure.error)
		*attempt->failure = (*out)->failure;
	if (r < 0 || (*out)->failure.error)
		*out = NULL;
	return r;
}

/* The verifier lets anything pass for an interface. */
static int check_assignment(const struct attempt *attempt)
{
	const struct loaded_class *to, *from;
	int r = load(attempt, attempt->use->member.owner, &to);

	if (!to || (class_flags(to) & ACC_INTERFACE))
		return r;
	r = load(attempt, attempt->use->other, &from);
	if (!from || is_subclass(from, to))
		return r;
	return fail_class(attempt, LINK_VERIFY, from,
			  span_is(to->name, THROWABLE_CLASS)
				  ? "is not a Throwable"
				  : "does not extend a class that it is used as");
}

/* The factory of a method reference does not. */
static int check_conversion(const struct attempt *attempt)
{
	const struct loaded_class *to, *from;
	int r = load(attempt, attempt->use->member.owner, &to);

	if (!to)
		return r;
	r = load(attempt, attempt->use->other, &from);
	if (!from || is_subtype(from, to))
		return r;
	return fail_class(attempt, LINK_BOOTSTRAP, from,
			  "lacks a parent that a method reference takes it for");
}

/*
 * No object is of two classes of which neither extends the other. Compilers leave such casts in
 * dead code, so only a library's class is sure to have changed. Any class may be cast to an
 * interface, and that is a fault only if the class had it before an upgrade.
 */
static int check_cast(const struct attempt *attempt)
{
	const struct scope *scope = attempt->hierarchy->scope;
	const struct loaded_class *to, *from;
	int r = hierarchy_load(attempt->hierarchy, attempt->use->member.owner, &to);
	bool is_open;

	if (r < 0 || to->failure.error ||
	    ((class_flags(to) & ACC_INTERFACE) && !scope->replacements))
		return r;
	r = hierarchy_load(attempt->hierarchy, attempt->use->other, &from);
	if (r < 0 || from->failure.error || is_subtype(from, to) || is_subtype(to, from))
		return r;
	is_open = (class_flags(to) | class_flags(from)) & ACC_INTERFACE;
	if (is_open && (!scope->replacements ||
			replacement_of(scope->replacements, attempt->from->parsed->source)))
		return 0;
	fail_class(attempt, LINK_CAST, from, "lacks a parent that it is cast to");
	attempt->failure->is_optional = is_open || !from->parsed->source ||
					from->parsed->source == attempt->from->parsed->source;
	return 0;
}

static bool is_member(const struct loaded_class *host, const struct loaded_class *class)
{
	return host == class ||
	       (same_package(host, class) &&
		class_list_has(&host->parsed->body, host->parsed->body.nest_members, class->name));
}

/* Both classes name one host. A class whose host does not load, or does not list it, is in no nest.
 */
static int check_nest(const struct attempt *attempt, struct declaration found)
{
	bool is_strict =
		release_has(attempt->hierarchy->scope->libraries->jdk->release, STRICT_NESTS);
	const struct loaded_class *host;
	int r = load(attempt, found.class->parsed->body.nest_host, &host);

	if (!host && r >= 0 && !is_strict)
		attempt->failure->error = LINK_ILLEGAL_ACCESS;
	if (!host || (is_member(host, attempt->from) && is_member(host, found.class)))
		return r;
	return fail_member(attempt, is_strict ? LINK_INCOMPATIBLE : LINK_ILLEGAL_ACCESS,
			   found.class, "is private, and the nest is broken");
}

static int stop_at_method(void *data, const struct member_ref *member)
{
	const struct member_ref *wanted = data;

	return span_equal(member->name, wanted->name) && span_equal(member->owner, wanted->owner)
		       ? -EEXIST
		       : 0;
}

static bool names_method(const struct class_data *class, struct span owner, const char *name)
{
	return class_data_members(class, stop_at_method,
				  &(struct member_ref){ owner, .name = span_of(name) }) < 0;
}

/*
 * Whether the caller makes an OWNER for its own use. A subclass names that constructor too, and a
 * manager that is made to be installed fails at that call first.
 */
static bool makes_one(const struct attempt *attempt, const struct loaded_class *owner)
{
	const struct class_data *class = &attempt->from->parsed->data;

	return names_method(class, owner->name, "<init>") &&
	       !is_subclass(attempt->from->super, owner) &&
	       !names_method(class, span_of("java/lang/System"), "setSecurityManager");
}

/* A method that can be overridden may throw only as a default, so the object's class matters. */
static void check_retired(const struct attempt *attempt, const struct loaded_class *owner,
			  struct declaration found)
{
	unsigned release = attempt->hierarchy->scope->libraries->jdk->release;
	bool is_exact = (found.member->flags & (ACC_STATIC | ACC_FINAL)) ||
			(class_flags(found.class) & ACC_FINAL);
	struct span thrown;

	if (method_is_retired(&found.class->parsed->data.file, found.member, &thrown) &&
	    (is_exact || makes_one(attempt, owner))) {
		fail_member(attempt,
			    link_error_of(thrown) == LINK_UNSUPPORTED ? LINK_UNSUPPORTED
								      : LINK_SECURITY,
			    found.class, "always throws");
		attempt->failure->is_retired = true;
	} else if (span_is(found.member->name, "setSecurityManager") &&
		   release_has(release, MANAGER_ON_REQUEST)) {
		fail_member(attempt, LINK_UNSUPPORTED, found.class,
			    "throws unless java.security.manager is set to allow");
		attempt->failure->is_retired = true;
	}
}

static const char *why_hidden(const struct attempt *attempt, const struct loaded_class *owner,
			      struct declaration found)
{
	const struct loaded_class *from = attempt->from;
	uint16_t flags = found.member->flags;

	if ((flags & ACC_PUBLIC) || found.class == from)
		return NULL;
	if (flags & ACC_PRIVATE)
		return span_equal(from->parsed->body.nest_host, found.class->parsed->body.nest_host)
			       ? NULL
			       : "is private";
	if (same_package(from, found.class))
		return NULL;
	if (!(flags & ACC_PROTECTED))
		return "is package-private";
	if (is_subclass(from, found.class) &&
	    ((flags & ACC_STATIC) || is_subclass(from, owner) || is_subclass(owner, from)))
		return NULL;
	return "is protected";
}

static bool wants_static(uint8_t kind)
{
	return kind == OP_GETSTATIC || kind == OP_PUTSTATIC || kind == OP_INVOKESTATIC;
}

/* The class of the object must have the interface, or be the user's own for what is protected. */
static int check_receiver(const struct attempt *attempt, const struct loaded_class *owner,
			  struct declaration found)
{
	const struct class_use *use = attempt->use;
	bool is_guarded = (found.member->flags & ACC_PROTECTED) &&
			  !same_package(attempt->from, found.class) &&
			  is_subclass(attempt->from, owner);
	const struct loaded_class *receiver;
	int r;

	if (use->other.size == 0 || (!is_guarded && use->kind != OP_INVOKEINTERFACE))
		return 0;
	r = hierarchy_load(attempt->hierarchy, use->other, &receiver);
	if (r < 0 || receiver->failure.error)
		return r;
	if (is_guarded)
		return is_subclass(receiver, attempt->from)
			       ? 0
			       : fail_member(attempt, LINK_VERIFY, found.class, "is protected");
	/* An abstract class may be what is left of the type Enum & Runnable. */
	if (!receiver->super || (class_flags(receiver) & (ACC_INTERFACE | ACC_ABSTRACT)) ||
	    is_subtype(receiver, owner))
		return 0;
	return fail_class(attempt, LINK_INCOMPATIBLE, receiver,
			  "does not implement an interface that it is used as");
}

static int check_member(const struct attempt *attempt, const struct loaded_class *owner)
{
	const struct class_use *use = attempt->use;
	bool of_method = is_method(use->member.descriptor);
	struct declaration found;
	enum link_error error;
	const char *hidden;

	if (of_method && use->in_interface != ((class_flags(owner) & ACC_INTERFACE) != 0))
		return fail_class(attempt, LINK_INCOMPATIBLE, owner,
				  use->in_interface ? "is not an interface" : "is an interface");
	found = resolve_member(owner, &use->member);
	if (!found.member)
		return fail_member(attempt, of_method ? LINK_NO_METHOD : LINK_NO_FIELD, owner,
				   "is not found");
	hidden = why_hidden(attempt, owner, found);
	if (hidden)
		return fail_member(attempt, LINK_ILLEGAL_ACCESS, found.class, hidden);
	if ((found.member->flags & ACC_PRIVATE) && found.class != attempt->from) {
		int r = check_nest(attempt, found);

		if (r < 0 || attempt->failure->error)
			return r;
	}
	if (wants_static(use->kind) != ((found.member->flags & ACC_STATIC) != 0))
		return fail_member(attempt, LINK_INCOMPATIBLE, found.class,
				   wants_static(use->kind) ? "is not static" : "is static");
	if ((use->kind == OP_PUTFIELD || use->kind == OP_PUTSTATIC) &&
	    (found.member->flags & ACC_FINAL) && found.class != attempt->from)
		return fail_member(attempt, LINK_ILLEGAL_ACCESS, found.class, "is final");
	error = use->kind == OP_INVOKESPECIAL ? select_method(owner, found) : LINK_OK;
	if (error == LINK_ABSTRACT_METHOD || error == LINK_INCOMPATIBLE)
		return fail_member(attempt, error, found.class,
				   error == LINK_INCOMPATIBLE ? "has several defaults"
							      : "is abstract");
	if (!found.class->parsed->source &&
	    (found.member->is_deprecated || found.class->parsed->body.is_deprecated))
		check_retired(attempt, owner, found);
	return check_receiver(attempt, owner, found);
}

int resolve_use(struct hierarchy *hierarchy, const struct loaded_class *from,
		const struct class_use *use, struct failure *failure)
{
	const struct attempt attempt = { hierarchy, from, use, failure };
	const struct loaded_class *owner;
	const char *hidden;
	int r;

	if (use->kind == USE_ASSIGN)
		return check_assignment(&attempt);
	if (use->kind == USE_CAST)
		return check_cast(&attempt);
	if (use->kind == USE_CONVERT)
		return check_conversion(&attempt);
	r = load(&attempt, use->member.owner, &owner);
	if (!owner)
		return r;
	hidden = hierarchy_hides(hierarchy, from, owner);
	if (hidden)
		return fail_class(&attempt, LINK_ILLEGAL_ACCESS, owner, hidden);
	if (use->kind == OP_NEW && (class_flags(owner) & (ACC_ABSTRACT | ACC_INTERFACE)))
		return fail_class(&attempt, LINK_INSTANTIATION, owner, "is abstract");
	if (use->kind == USE_LAMBDA && !(class_flags(owner) & ACC_INTERFACE))
		return fail_class(&attempt, LINK_INCOMPATIBLE, owner, "is not an interface");
	if (use->kind == USE_LAMBDA && owner->parsed->body.is_sealed)
		return fail_class(&attempt, LINK_INCOMPATIBLE, owner, "is sealed");
	return use->kind >= OP_GETSTATIC && use->kind <= OP_INVOKEINTERFACE
		       ? check_member(&attempt, owner)
		       : 0;
}

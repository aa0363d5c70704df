#include "linkage/resolve.h"

#include "java/release.h"
#include "linkage/attempt.h"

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
	int r = attempt_load(attempt, found.class->parsed->body.nest_host, &host);

	if (!host && r >= 0 && !is_strict)
		attempt->failure->error = LINK_ILLEGAL_ACCESS;
	if (!host || (is_member(host, attempt->from) && is_member(host, found.class)))
		return r;
	return fail_member(attempt, is_strict ? LINK_INCOMPATIBLE : LINK_ILLEGAL_ACCESS,
			   found.class, "is private, and the nest is broken");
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
	return fail_parent(attempt, LINK_INCOMPATIBLE, receiver);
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
	r = attempt_load(&attempt, use->member.owner, &owner);
	if (!owner)
		return r;
	hidden = hierarchy_hides(hierarchy, from, owner);
	if (hidden)
		return fail_class(&attempt, LINK_ILLEGAL_ACCESS, owner, hidden);
	if (use->kind == OP_NEW && (class_flags(owner) & (ACC_ABSTRACT | ACC_INTERFACE)))
		return fail_class(&attempt, LINK_INSTANTIATION, owner, "is abstract");
	if (use->kind == OP_NEW)
		return check_manager(&attempt, owner);
	if (use->kind == USE_LAMBDA && !(class_flags(owner) & ACC_INTERFACE))
		return fail_class(&attempt, LINK_INCOMPATIBLE, owner, "is not an interface");
	if (use->kind == USE_LAMBDA && owner->parsed->body.is_sealed)
		return fail_class(&attempt, LINK_INCOMPATIBLE, owner, "is sealed");
	return use->kind >= OP_GETSTATIC && use->kind <= OP_INVOKEINTERFACE
		       ? check_member(&attempt, owner)
		       : 0;
}

/* From Java 21 on, main() may be of an instance and have no parameter. JavaFX needs none. */
bool can_start(const struct hierarchy *hierarchy, const struct loaded_class *class,
	       struct failure *failure)
{
	const struct member_ref classic = { class->name, span_of("main"),
					    span_of(MAIN_DESCRIPTOR) };
	const struct class_member *found = resolve_member(class, &classic).member;

	*failure = (struct failure){ LINK_NO_METHOD, classic,
				     found ? "is not public and static" : "is not found",
				     .provider = class->parsed->source };
	for (const struct loaded_class *above = class; above; above = above->super)
		if (span_is(above->name, "javafx/application/Application"))
			return true;
	if (hierarchy->scope->libraries->jdk->release < 21)
		return found && (found->flags & ACC_PUBLIC) && (found->flags & ACC_STATIC);
	return found || resolve_member(class, &(struct member_ref){ class->name, classic.name,
								    span_of("()V") })
				.member;
}

#include "java/jdk-history.h"
#include "java/release.h"
#include "linkage/attempt.h"

#define MANAGER_CLASS "java/lang/SecurityManager"

static int stop_at_method(void *data, const struct member_ref *member)
{
	const struct member_ref *wanted = data;

	return span_equal(member->name, wanted->name) && span_equal(member->owner, wanted->owner)
		       ? -EEXIST
		       : 0;
}

static bool names_method(const struct attempt *attempt, struct span owner, const char *name)
{
	return class_data_members(&attempt->from->parsed->data, stop_at_method,
				  &(struct member_ref){ owner, .name = span_of(name) }) < 0;
}

/* A manager that is made to be installed fails at that call first. */
static bool installs_manager(const struct attempt *attempt)
{
	return names_method(attempt, span_of("java/lang/System"), "setSecurityManager");
}

/*
 * Whether the call is on an object that the program has made for its own use: one that the caller
 * makes, or one of a subclass. A subclass calls its parent only when it is called itself.
 */
static bool is_on_own_object(const struct attempt *attempt, const struct loaded_class *owner)
{
	return !is_subclass(attempt->from, owner) && !installs_manager(attempt) &&
	       ((owner->parsed->source && !(class_flags(owner) & (ACC_INTERFACE | ACC_ABSTRACT))) ||
		names_method(attempt, owner->name, "<init>"));
}

/* A method that can be overridden may throw only as a default, so the object's class matters. */
void check_retired(const struct attempt *attempt, const struct loaded_class *owner,
		   struct declaration found)
{
	unsigned release = attempt->hierarchy->scope->libraries->jdk->release;
	bool is_exact = (found.member->flags & (ACC_STATIC | ACC_FINAL)) ||
			(class_flags(found.class) & ACC_FINAL);
	struct span thrown;

	if (method_is_retired(&found.class->parsed->data.file, found.member, &thrown) &&
	    (is_exact || is_on_own_object(attempt, owner))) {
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

static bool are_checks_retired(const struct loaded_class *manager)
{
	const struct class_member *check =
		class_body_find(&manager->parsed->body, span_of("checkExit"), span_of("(I)V"));
	struct span thrown;

	return check && method_is_retired(&manager->parsed->data.file, check, &thrown);
}

/* A subclass also passes itself for a manager whenever it calls its parent. */
static bool can_give_manager(const struct class_body *body)
{
	for (size_t i = 0; i < body->members.count; i++)
		if (span_ends_with(body->members.items[i].descriptor, "L" MANAGER_CLASS ";"))
			return true;
	return false;
}

/* Whether the user treats what it has MADE as a manager, and calls no check on that itself. */
static int hands_out(const struct attempt *attempt, const struct loaded_class *made, bool *answer)
{
	const struct parsed_class *class = attempt->from->parsed;
	struct class_uses scratch = { 0 };
	const struct class_uses *uses;
	struct cause cause;
	int r = parsed_class_uses(class, &scratch, &uses, &cause);
	bool calls_check = false;

	*answer = !made->parsed->source;
	for (size_t i = 0; i < uses->count; i++) {
		const struct class_use *use = &uses->items[i];

		if (!span_is(use->member.owner, MANAGER_CLASS))
			continue;
		calls_check |= !made->parsed->source && span_starts_with(use->member.name, "check");
		*answer |= use->kind == USE_ASSIGN && span_equal(use->other, made->name) &&
			   (made != attempt->from || can_give_manager(&class->body));
	}
	*answer &= !calls_check;
	free(scratch.items);
	return r == -ENOMEM ? r : 0;
}

/*
 * Where the checks always throw, System has no manager to give, and the many calls on what it gives
 * never run. Any other manager comes from a class that makes it, so the finding is that class's.
 */
int check_manager(const struct attempt *attempt, const struct loaded_class *made)
{
	const struct loaded_class *manager = made;
	bool is_handed_out;
	int r;

	while (manager && !span_is(manager->name, MANAGER_CLASS))
		manager = manager->super;
	if (!manager || !are_checks_retired(manager) || installs_manager(attempt))
		return 0;
	r = hands_out(attempt, made, &is_handed_out);
	if (r >= 0 && is_handed_out) {
		fail_class(attempt, LINK_SECURITY, made,
			   "is a security manager, whose checks always throw");
		attempt->failure->is_retired = true;
	}
	return r;
}

/* One use, as it is being resolved, and the rules for it that have files of their own. */
#pragma once

#include "linkage/hierarchy.h"

struct attempt {
	struct hierarchy *hierarchy;
	const struct loaded_class *from;
	const struct class_use *use;
	struct failure *failure;
};

static inline int fail_class(const struct attempt *attempt, enum link_error error,
			     const struct loaded_class *class, const char *why)
{
	*attempt->failure = (struct failure){
		error, { .owner = class->name }, why, .provider = class->parsed->source
	};
	return 0;
}

/* The use takes CLASS for its owner, which that does not extend or implement. */
static inline int fail_parent(const struct attempt *attempt, enum link_error error,
			      const struct loaded_class *class)
{
	fail_class(attempt, error, class, "is used as a parent that it lacks,");
	attempt->failure->parent = attempt->use->member.owner;
	return 0;
}

static inline int fail_member(const struct attempt *attempt, enum link_error error,
			      const struct loaded_class *class, const char *why)
{
	*attempt->failure = (struct failure){ error, attempt->use->member, why,
					      .provider = class->parsed->source };
	return 0;
}

/* *OUT is NULL if it does not load, and the attempt has then failed. */
static inline int attempt_load(const struct attempt *attempt, struct span name,
			       const struct loaded_class **out)
{
	int r = hierarchy_load(attempt->hierarchy, name, out);

	if (r >= 0 && (*out)->failure.error)
		*attempt->failure = (*out)->failure;
	if (r < 0 || (*out)->failure.error)
		*out = NULL;
	return r;
}

/* conversions.c: a value of one class that is used as one of another. */

int check_assignment(const struct attempt *attempt);
int check_conversion(const struct attempt *attempt);
int check_cast(const struct attempt *attempt);

/* retired.c: methods of the JDK that link, and then throw. */

/* The use names OWNER, and has resolved to FOUND, which is deprecated. */
void check_retired(const struct attempt *attempt, const struct loaded_class *owner,
		   struct declaration found);
/* The use makes an object of the class MADE. */
int check_manager(const struct attempt *attempt, const struct loaded_class *made);

/* Finding the few jars that can depend on some classes, by reading all of them in parallel. */
#pragma once

#include "linkage/class-set.h"
#include "linkage/subject.h"

enum user_kind {
	USERS_DIRECT,
	USERS_THROUGH_SUBCLASSES, /* a class inherits whatever is wrong with its parents */
};

/* Adds each class that a jar has, or that a shared library has native methods for. */
int users_list_classes(struct libraries *libraries, const struct recorded_file *file,
		       struct class_set *classes);

struct user_query {
	enum user_kind kind;
	struct class_set *classes;    /* it may grow */
	const struct class_set *more; /* whose subclasses do not count; or NULL */
	/* If set, it may take a jar for a user by its manifest and names. Threads call it. */
	int (*is_user)(const void *data, const struct subject *subject, bool *answer);
	const void *data;
	unsigned traits; /* that is asked of a jar in a repository only if it has one of these */
};

/* Adds to USERS those of JARS that name one of the classes, in code or as a provider, or cannot be
 * read. It may add a few more. */
int users_find(struct libraries *libraries, const struct strings *jars,
	       const struct user_query *query, struct strings *users);

/* Finding the few jars that can depend on some classes, by reading all of them in parallel. */
#pragma once

#include "linkage/subject.h"

enum user_kind {
	USERS_DIRECT,
	USERS_THROUGH_SUBCLASSES, /* a class inherits whatever is wrong with its parents */
};

/* A set of classes. It may seem to have one that was not added, once in 2^64. */
struct class_set {
	struct table hashes;
};

#define _cleanup_class_set_ _cleanup_(class_set_release)

int class_set_add(struct class_set *set, struct span name);
bool class_set_is_named_by(const struct class_set *set, const struct class_data *class);
void class_set_release(struct class_set *set);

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
 * read. */
int users_find(struct libraries *libraries, const struct strings *jars,
	       const struct user_query *query, struct strings *users);

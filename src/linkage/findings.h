/* The references that will not resolve. */
#pragma once

#include "linkage/hierarchy.h"

enum verdict {
	VERDICT_BROKEN,   /* what it needs is there, and does not fit */
	VERDICT_ABSENT,   /* what it needs is not there at all, and may be optional */
	VERDICT_POSSIBLE, /* the error is caught, or nothing is known to make the call */
};

/* It owns its text. */
struct finding {
	enum verdict verdict;
	enum link_error error;
	char *jar;
	char *class;    /* a.b.C */
	char *target;   /* a.b.C, a.b.C.field:TYPE or a.b.C.method(DESCRIPTOR) */
	char *provider; /* or NULL */
	const char *why;
};

/* A zeroed list is empty. */
struct findings {
	struct finding *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_findings_ _cleanup_(findings_release)

const char *verdict_name(enum verdict verdict);

/* PROVIDER, unless NULL, takes the place of the failure's. */
int findings_add(struct findings *findings, enum verdict verdict, const struct subject_class *class,
		 const struct failure *failure, const char *provider);
/* Sorts by class, target and error, and keeps the worst of each. */
void findings_settle(struct findings *findings);
/* Drops those that the settled list OTHERS has too, with a verdict that is no milder. */
void findings_subtract(struct findings *findings, const struct findings *others);
/* Moves all of MORE over. */
int findings_take(struct findings *findings, struct findings *more);
/* Sorts by verdict, jar, target and class. What is absent is then kept once for each jar. */
void findings_order(struct findings *findings);
void findings_release(struct findings *findings);

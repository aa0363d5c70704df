/* The references that will not resolve. */
#pragma once

#include "java/code-source.h"
#include "java/link-error.h"
#include "linkage/packages.h"

/* Hashes that stand for calls; see calls.h. */
struct call_keys {
	uint64_t *items;
	size_t count;
	size_t capacity;
};

struct need;

/* Why something does not link. A zeroed one is no failure. */
struct failure {
	enum link_error error;
	struct member_ref target; /* for a class, just the owner */
	const char *why;
	const struct code_source *provider; /* of the target, or NULL */
	const struct need *missing; /* the target, if it is a class that the subject cannot see */
	struct span parent;         /* that the target lacks, and WHY goes on to name; or empty */
	bool is_retired;            /* it links, and the JDK's method throws */
	bool is_optional;           /* it may well never happen */
};

enum verdict {
	VERDICT_BROKEN,     /* what it needs is there, and does not fit */
	VERDICT_THROWS,     /* it calls a method of the JDK that does nothing else */
	VERDICT_UNDECLARED, /* what it needs is only in a package that its own does not lead to */
	VERDICT_UNKNOWN,  /* an upload changes what a script may rely on, and only a run would tell
			   */
	VERDICT_ABSENT,   /* what it needs is not there at all, and may be optional */
	VERDICT_POSSIBLE, /* the error is caught, or nothing is known to make the call */
	VERDICT_COUNT,
};

/*
 * A method that a class cannot run, or a provider that does not fit, which is a break only if
 * something calls it.
 */
struct open_call {
	struct call_keys keys;         /* a call_key() for each class that it can be called on */
	const char *jdk_module;        /* that declares it, or NULL */
	char *real;                    /* of the subject */
	const struct package *package; /* likewise, or NULL */
	struct code_sources seen;      /* the libraries that the subject leads to */
	bool only_own; /* the class is a library's, so that only the subject's calls are its concern
			*/
	bool was_there;  /* before the replacements */
	unsigned called; /* a bit for each side */
};

/* It owns its text and its call. */
struct finding {
	enum verdict verdict;
	enum link_error error;
	char *jar;
	char *class;    /* a.b.C */
	char *target;   /* a.b.C, a.b.C.field:TYPE or a.b.C.method(DESCRIPTOR) */
	char *provider; /* or NULL */
	char *why;
	char *remedy;                  /* the package to depend on, or NULL */
	struct open_call *call;        /* or NULL */
	const struct package *package; /* borrowed: whose it is, if JAR does not tell; or NULL */
};

/* A zeroed list is empty. */
struct findings {
	struct finding *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_findings_ _cleanup_(findings_release)

const char *verdict_name(enum verdict verdict);

/* Appends one about the CLASS a/b/C of JAR. */
int findings_add(struct findings *findings, enum verdict verdict, const struct code_source *jar,
		 struct span class, const struct failure *failure);

#define TRY_IT "; try it, then use --ignore"
/* Adds one of which only a run tells. TARGET is no class, so it keeps its slashes. */
int findings_add_unknown(struct findings *findings, const struct code_source *file,
			 struct span target, enum link_error error, const char *why);

static inline struct finding *findings_last(const struct findings *findings)
{
	return &findings->items[findings->count - 1];
}

/* PREVIOUS is the last one kept, or NULL. */
void findings_drop(struct findings *findings,
		   bool (*is_unwanted)(struct finding *finding, const struct finding *previous,
				       const void *data),
		   const void *data);
/* Sorts by class, target and error, and keeps the worst of each. */
void findings_settle(struct findings *findings);
/* Whether two settled lists say the same. */
bool findings_equal(const struct findings *one, const struct findings *other);
/* Drops those that the settled list OTHERS has too, with a verdict that is no milder. */
void findings_subtract(struct findings *findings, const struct findings *others);
/* The same, whatever numbers a compiler has given to nested classes. It reorders OTHERS. */
void findings_subtract_renumbered(struct findings *findings, struct findings *others);
/* Moves all of MORE over. */
int findings_take(struct findings *findings, struct findings *more);
/*
 * Sorts by verdict, jar, target and class. Each jar then keeps one for each target that is absent
 * or a split package, and one for each jar that is undeclared.
 */
void findings_order(struct findings *findings);
void findings_release(struct findings *findings);

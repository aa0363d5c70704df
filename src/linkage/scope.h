/* The resolver: where each class comes from, for one subject or one program. */
#pragma once

#include "linkage/class-set.h"
#include "linkage/loader.h"

/* A class that the subject names, or that one of those leads to. */
struct need {
	struct span name;
	const struct need *cause;        /* in a walk, the first to name it, or NULL */
	const struct parsed_class *user; /* the first of the subject's to name it, or NULL */
	bool is_decided;
	bool in_jdk;
	bool is_undeclared; /* only a jar has it that the subject does not lead to, which is its
			       source */
	bool is_cut_off;    /* its source is where a program's Class-Path was meant to lead */
	const struct java_module *module; /* or NULL */
	struct code_source *source;       /* NULL if it is in the JDK, or nowhere */
	uint64_t rank;                    /* of that, if a database gave it */
	/* The rest is for a choice of the best provider. */
	struct providers providers;
	uint8_t distance;                 /* of those */
	ARRAY(struct member_ref) members; /* those that the subject uses */
	struct code_sources rivals;       /* those that would have done as well */
};

static inline bool need_is_missing(const struct need *need)
{
	return !need->in_jdk && !need->source;
}

/* A zeroed one is closed. It borrows the first six, of which the last four may be NULL. */
struct scope {
	const struct loader *loader;
	struct libraries *libraries;
	const struct subject *subject;
	const struct replacements *replacements;
	const struct scope *before;          /* if set, this is the scope after those */
	const struct code_source *favourite; /* wins where a choice would be a guess */
	struct code_sources class_path;      /* what the subject's Class-Path leads to */
	bool is_launched; /* that is a launcher's instead, which its owner has filled in */
	bool is_listed;   /* the loader has a place for the subject */
	const struct package *package; /* the subject's, or NULL */
	uint8_t *distances;            /* from that, if its dependencies are known */
	bool stands_alone; /* it has no package, and java -jar runs it on its Class-Path */
	struct strings
		dead_ends; /* the names of the files of that Class-Path which cannot be read */
	bool has_lost_jar; /* one of those is damaged, or is missing from a package that is depended
			      on */
	struct table by_name;
	ARRAY(struct need *) needs;   /* the subject's own first */
	size_t named_count;           /* how many those are */
	struct code_sources used;     /* the others that classes came from */
	struct code_sources unlisted; /* those that a program needs, and its Class-Path lacks */
	struct table absent;          /* the packages that a program needs, and that are nowhere */
	struct table candidates;
	struct table bundles;
};

#define _cleanup_scope_ _cleanup_(scope_release)

static inline struct scope scope_of(const struct loader *loader, const struct subject *subject)
{
	return (struct scope){ loader, loader->libraries, .subject = subject };
}

enum edges {
	EDGES_NONE,
	EDGES_NEEDED, /* all that class_refs() finds */
	EDGES_LIKELY, /* the constant pool's classes: a guess at what a run loads */
};

static inline enum name_role edges_role(enum edges edges)
{
	return edges == EDGES_NEEDED ? NAME_DESCRIBED : NAME_CONSTANT;
}

/* Finds each class that the subject names. A scope with no subject needs no opening. */
int scope_open(struct scope *scope, enum edges edges);
/*
 * Finds only those that are WANTED, for a subject whose classes need not be parsed. Unless it sets
 * *IS_ENOUGH, their places depend on the others, and the scope is of no use.
 */
int scope_open_some(struct scope *scope, const struct class_set *wanted, bool *is_enough);
void scope_release(struct scope *scope);

/* The need for the class a/b/C before the replacements, or NULL. */
static inline const struct need *scope_earlier(const struct scope *scope, struct span name)
{
	return scope->before ? table_get(&scope->before->by_name, name) : NULL;
}

/* Finds the class a/b/C. */
int scope_find(struct scope *scope, struct span name, const struct need **out);
/* Whether the class is in a library, and not in the JDK, the subject or nowhere. */
bool need_is_external(const struct scope *scope, const struct need *need);

/* sight.c: what the subject's package lets it see. */

/* Finds the subject's package, its Class-Path, and where that leads nowhere. */
int sight_open(struct scope *scope);
/* Leaves the need with those of its providers that are nearest to that package. */
int sight_narrow(struct scope *scope, struct need *need);
/* Whether uploads have put SOURCE out of the reach of a package that had the class EARLIER. */
int sight_has_lost(const struct scope *scope, const struct need *earlier,
		   const struct code_source *source, bool *answer);
/* Sets *SOURCE, the best of those, to what the subject really gets, and tells if it is undeclared.
 */
int sight_confirm(struct scope *scope, struct need *need, struct code_source **source);
/*
 * Adds the jars that the subject sees and that have a class in the package a/b. Those of databases
 * count only if they are nearer than LIMIT.
 */
int sight_package(struct scope *scope, struct span package, unsigned limit,
		  struct code_sources *sources);

/* choice.c: which of several providers is the best. */

/* Sets *OUT to the best of the need's providers, if it has any, and fills in its rivals. */
int choice_make(struct scope *scope, struct need *need, struct code_source **out);
/* Notes that the subject uses SOURCE, and sets *IS_NEW if it did not before. */
int choice_note(struct scope *scope, struct code_source *source, bool *is_new);
void choice_release(struct scope *scope);

/* The resolver: where each class comes from, for one subject or one program. */
#pragma once

#include "linkage/loader.h"
#include "linkage/subject.h"

/* An upgrade. Both files are on the path. */
struct replacement {
	const struct recorded_file *old;
	const struct recorded_file *new;
};

struct replacements {
	struct replacement *items;
	size_t count;
	size_t capacity;
};

/* A class that the subject names, or that one of those leads to. */
struct need {
	struct span name;
	const struct need *cause;         /* in a walk, the first to name it, or NULL */
	const struct parsed_class *user;  /* the first of the subject's to name it, or NULL */
	ARRAY(struct member_ref) members; /* those that the subject uses, if it has to choose */
	struct providers providers;
	bool is_decided;
	bool in_jdk;
	struct code_source *source; /* NULL if it is in the JDK, or nowhere */
	uint64_t rank;              /* of that, if a database gave it */
	struct code_sources rivals; /* those that would have done as well */
};

static inline bool need_is_missing(const struct need *need)
{
	return !need->in_jdk && !need->source;
}

/* A zeroed one is closed. It borrows the first five. */
struct scope {
	struct libraries *libraries;
	const struct subject *subject;           /* or NULL */
	const struct replacements *replacements; /* or NULL */
	const struct scope *before;  /* if set, this is the scope after the replacements */
	const struct loader *loader; /* NULL stands for the subject, and then the best provider */
	struct code_sources class_path;
	struct table by_name;
	ARRAY(struct need *) needs; /* the subject's own first */
	size_t named_count;         /* how many those are */
	struct table candidates;
	struct table bundles;
};

#define _cleanup_scope_ _cleanup_(scope_release)

/* Chooses a provider for each class that the subject names. The first four fields are set. */
int scope_open(struct scope *scope);
void scope_release(struct scope *scope);

/* Finds the class a/b/C. */
int scope_find(struct scope *scope, struct span name, const struct need **out);
/* The same for each class of SOURCE. */
int scope_find_all(struct scope *scope, const struct code_source *source);
/* The same for a name as people write it, which FROM leads to, unless that is NULL. */
int scope_reach(struct scope *scope, const struct need *from, struct span name,
		const struct need **out);

enum edges {
	EDGES_NEEDED, /* all that class_refs() finds */
	EDGES_LIKELY, /* the constant pool's classes: a guess at what a run loads */
};

/*
 * Finds the classes that FROM names, and adds their sources to USED, unless that is NULL. A walk
 * does this for each of the scope's needs in turn.
 */
int scope_follow(struct scope *scope, const struct need *from, enum edges edges,
		 struct code_sources *used);
/* Whether the subject can see any class in the package of a/b/C. */
int scope_has_package(struct scope *scope, struct span name, bool *answer);
/* Whether the class is in a library, and not in the JDK, the subject or nowhere. */
bool need_is_external(const struct scope *scope, const struct need *need);
/* Takes from FOUND the files that are not there on this side of the replacements. */
void scope_filter(const struct scope *scope, struct providers *found);

/* choice.c: which of several providers on the path is the right one. */

/* Sets *OUT to the best of the need's providers, if it has any, and fills in its rivals. */
int choice_make(struct scope *scope, struct need *need, struct code_source **out);
/* Notes that the subject uses SOURCE. */
int choice_note(struct scope *scope, struct code_source *source);
void choice_release(struct scope *scope);

/* The check of one subject, as its parts share it. */
#pragma once

#include "linkage/hierarchy.h"

struct checker {
	struct hierarchy hierarchy;
	struct findings *findings;
	struct buffer main_class; /* a/b/C, or empty */
	/* What is being checked. */
	const struct code_source *part;
	struct span class;
	struct class_uses uses;    /* of that, unless it has them itself */
	struct table instantiated; /* the libraries' classes that have been checked for that */
};

/* verdict.c */

/* Whether a MISSING class is a break for the class that is being checked, whatever leads to that.
 */
int checker_is_certain(const struct checker *checker, const struct need *missing, bool *answer);
/* Adds a finding. CAUGHT has a bit for each error that is. */
int checker_report(struct checker *checker, const struct failure *failure, uint16_t caught);

/* Adds one that is a break only once a *CALL is found, to what the class DECLARER has. */
int checker_report_if_called(struct checker *checker, const struct failure *failure,
			     struct span declarer, struct open_call **call);

/* check-methods.c: those that an object has no code for. */

/* CLASS is one that has instances, or the interface of LAMBDA. */
int check_inherited(struct checker *checker, const struct loaded_class *class,
		    const struct member_ref *lambda);
/* The same for a library's CLASS, of which the subject makes an instance. */
int check_instantiated(struct checker *checker, const struct loaded_class *class);
/* Tells each open call what the subject has been seen to lead to. */
int check_note_seen(struct checker *checker);

/* check-jar.c: what the JVM makes of a jar besides its classes' code. */

int check_launch(struct checker *checker, const struct loaded_class *class);
int check_jar_files(struct checker *checker);

/* check-start.c: what a program needs and does not get. */

int check_start(struct checker *checker);

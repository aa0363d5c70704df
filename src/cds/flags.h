/* What a command's options mean for an archive. */
#pragma once

#include "base/buffer.h"
#include "java/command.h"

/* The pointers borrow from the options, and each is the first option of its kind, or NULL. */
struct flags {
	struct strings shaping; /* a dump needs them, and they are part of an identity */
	struct strings layout;  /* those of them on which HotSpot insists */
	const char *cds;        /* the user has taken charge of sharing */
	const char *obstacle;   /* no archive can serve, or the program could tell */
	const char *in_doubt;   /* it is not known to leave archived classes as they would be */

	const char *no_aot;   /* HotSpot would drop an AOT cache */
	const char *no_layer; /* a dump at exit might stop the program */
};

/* IMAGE has the options that are built into the JDK. EXACT is as for an application. */
int flags_read(const struct strings *image, const struct java_command *command, bool exact,
	       struct flags *flags);
void flags_release(struct flags *flags);

/* Adds just those options of COMMAND that give an exact application the same identity. */
int flags_for_dump(const struct java_command *command, struct strings *options);
/* OPTION less its value, which may be a secret. */
struct span option_name(const char *option);

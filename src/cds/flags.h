/* What a command's options mean for an archive. */
#pragma once

#include "java/command.h"

/* The pointers borrow from the command, and each is the first option of its kind, or NULL. */
struct flags {
	struct strings shaping; /* a dump needs them, and they are part of an identity */
	struct strings layout;  /* those of them on which HotSpot insists */
	const char *cds;        /* the user has taken charge of sharing */
	const char *obstacle;   /* no archive can serve, or the program could tell */
	const char *in_doubt;   /* it is not known to leave archived classes as they would be */
	const char *java_agent;
	const char *no_aot;   /* HotSpot would drop an AOT cache */
	const char *no_layer; /* a dump at exit might stop the program */
};

int flags_read(const struct java_command *command, struct flags *flags);
void flags_release(struct flags *flags);

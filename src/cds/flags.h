/* What a command's options mean for an archive. */
#pragma once

#include "base/buffer.h"
#include "java/command.h"

#define MODE_VARIABLE "JVMDB_CDS"
#define VERBOSE_VARIABLE "JVMDB_CDS_VERBOSE"
/* With an option that the run lacks, a dump keeps the JVM from taking its graph of modules. */
#define NO_GRAPH_OPTION "--add-exports=java.base/java.lang=java.base"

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
/* The option for which a run gets no archive, or NULL. */
const char *flags_rule_out(const struct flags *flags);

/* Adds just those options of COMMAND that give an exact application the same identity. */
int flags_for_dump(const struct java_command *command, struct strings *options);
/* OPTION less its value, which may be a secret. */
struct span option_name(const char *option);
/* Whether OPTION runs code or a command, or writes a file. */
bool option_acts(const char *option);
/* Turns off the warnings about archives, which go to stdout. An unknown tag is fatal. */
const char *quiet_option(unsigned release);
/* Whether the user wants to be told why a run has no archive. */
bool cds_is_verbose(void);

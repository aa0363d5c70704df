/* What a user asks of `jvmdb image`. */
#pragma once

#include "java/command.h"
#include "jdk/jdk.h"

struct training_request {
	bool is_wanted;
	bool any_status;
	const struct strings *options; /* for the JVM, in those runs only */
	const char *client;            /* a shell command to run beside a server, or NULL */
	unsigned time_limit;           /* for a server and its client, in seconds */
};

struct image_request {
	const struct jdk *jdk;
	const struct java_command *command;
	const char *output;
	const char *name; /* of the launcher, or NULL for the program's */

	const struct strings *with;     /* more jars and JNI libraries */
	const struct strings *added;    /* each PATH or PATH=PLACE */
	const struct strings *excluded; /* paths that are not to come along */

	/* An item of these two may be a list with commas. */
	const struct strings *modules;
	const struct strings *excluded_modules;
	const char *locales;       /* for jlink, or NULL for all */
	const char *jlink_options; /* in place of the usual ones, or NULL */
	bool no_services;

	struct training_request training;
	bool no_archive;

	const char *tar;           /* a layer to write too, or NULL */
	const char *oci;           /* an OCI image layout to write too, or NULL */
	const char *tag;           /* of that */
	const struct strings *cmd; /* and its usual arguments */
	const char *prefix;        /* where those have the tree, or NULL for /opt/NAME */
	bool update;
};

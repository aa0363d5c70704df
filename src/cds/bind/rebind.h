/* `jvmdb cds rebind`: an archive for plain java, after its jars were moved or touched. */
#pragma once

#include "cds/bind/bind.h"
#include "cds/inspect.h"

struct rebind_request {
	const char *archive;
	const char *output;                 /* may be ARCHIVE */
	const struct java_command *command; /* only its paths count */
	const struct jdk *jdk;              /* to check the archive against, or NULL */
	struct bind_options binding;
};

/* Gives -ESTALE if the jars or the JDK differ. No JVM runs. */
int cds_rebind(const struct context *ctx, const struct rebind_request *request);

/* The last step of it, for jars that are known to match. It empties the inspection's record. */
int rebind_inspected(const struct context *ctx, struct inspection *old, const struct app *app,
		     struct bind_options binding, const struct lock *output);

/* One installed JDK, as a pass sees it. */
#pragma once

#include "jmods/packaged.h"
#include "system/pass.h"

#define JMODS_JOB "jmods"

/* Set PASS and PATH, and zero the rest. */
struct system_jdk {
	struct pass *pass;
	const char *path; /* the system's own, with no links */
	char *host;
	struct jdk_place place;
	struct install install; /* open only if the JDK is there, and at first shallow */
	struct packaged packaged;
	char *jlink; /* on the host, whether or not it is there */
};

#define _cleanup_system_jdk_ _cleanup_(system_jdk_close)

/* Returns 1, or 0 if there is no JDK. Then HOST is NULL unless the directory is still there. */
int system_jdk_open(struct system_jdk *jdk);
/* Looks at its jmods again. */
int system_jdk_rescan(struct system_jdk *jdk);
void system_jdk_close(struct system_jdk *jdk);

/* Whether the file at HOST must be left to a package: 1 or 0. A deed of KIND makes it ours. */
int system_jdk_is_foreign(const struct system_jdk *jdk, const char *host, enum deed_kind kind);
